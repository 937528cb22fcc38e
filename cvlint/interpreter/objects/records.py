"""Dataclasses and pydantic models, whose annotated names are their arguments."""

from __future__ import annotations

from cvlint.domain.marking import with_marks
from cvlint.domain.taint import DEFAULT
from cvlint.domain.values import Const, Dict, External, Handle, Object, Unknown, Value, constant
from cvlint.interpreter.scopes import Class, Instance
from cvlint.libraries.call import Call, function, handle_method
from cvlint.source.site import Site

VALIDATING_METHODS = ("model_validate", "parse_obj")
DUMPING_METHODS = ("model_dump", "dict")


@function("dataclasses", "field")
@function("pydantic", "Field")
@function("attrs", "field")
def field(call: Call) -> Value:
    if factory := call.get(None, "default_factory", "factory"):
        return Handle("field", call.site, factory=factory)
    default = call.args[0] if call.args else call.keywords.get("default")
    return Unknown() if default is None or constant(default) is ... else default


def _pydantic_bases(cls: Class) -> list[str]:
    names = (base.name for base in cls.lineage if isinstance(base, External))
    return [name for name in names if name.startswith("pydantic")]


def is_pydantic(cls: Class) -> bool:
    return bool(_pydantic_bases(cls))


def initial_fields(cls: Class, call: Call) -> dict[str, Value]:
    """What the generated `__init__` sets. A plain default stays with the class."""
    classes = [each for each in cls.lineage[::-1] if isinstance(each, Class)]
    fields = {name: kind for each in classes for name, kind in each.fields.items()}
    given = {**dict(zip(fields, call.args, strict=False)), **call.keywords}
    reads_environment = any(name.endswith("BaseSettings") for name in _pydantic_bases(cls))
    for name, kind in fields.items():
        value = given.get(name)
        if kind and isinstance(value, Dict):
            given[name] = _from_dict(call, kind, value)
        elif value is None and (default := cls.find(name)):
            if isinstance(default, Handle) and default.kind == "field":
                given[name] = call.state.invoke(default.fields["factory"], call.site, [])
            elif isinstance(default, Const) and (call.is_open or reads_environment):
                given[name] = (
                    Unknown() if default.value is None else with_marks(default, (DEFAULT,))
                )
    return given


def _from_dict(call: Call, cls: Value, data: Value) -> Value:
    entries = data.entries if isinstance(data, Dict) else {}
    keywords = {key: value for key, value in entries.items() if isinstance(key, str)}
    is_open = not (isinstance(data, Dict) and data.complete)
    return call.state.invoke(cls, call.site, [], keywords, is_open)


def pydantic_method(owner: Class | Instance, name: str, site: Site) -> Value | None:
    is_class = isinstance(owner, Class)
    if name not in (VALIDATING_METHODS if is_class else DUMPING_METHODS):
        return None
    is_model = is_pydantic(owner if isinstance(owner, Class) else owner.cls)
    return Handle("pydantic method", site, owner=owner) if is_model else None


@handle_method("pydantic method", "__call__")
def call_pydantic_method(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    owner = call.receiver.fields["owner"]
    if isinstance(owner, Object):
        return Unknown() if call.values else Dict(dict(owner.fields), complete=False)
    return _from_dict(call, owner, call.first())
