"""Runs a document, and the project modules that it uses, over abstract values."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from cvlint.data.view import Formula, Name
from cvlint.domain.heap import materialize
from cvlint.domain.join import join_all
from cvlint.domain.trace import Trace
from cvlint.domain.values import (
    Const,
    External,
    Items,
    Method,
    Object,
    OneOf,
    Unknown,
    Value,
    resolved,
)
from cvlint.interpreter import catalog  # noqa: F401
from cvlint.interpreter.formulas import formula_of
from cvlint.interpreter.machine import Machine
from cvlint.interpreter.objects import attributes
from cvlint.interpreter.objects.iteration import iterate
from cvlint.interpreter.objects.operators import binary
from cvlint.interpreter.objects.records import pydantic_method
from cvlint.interpreter.scopes import (
    Bound,
    Class,
    Frame,
    Function,
    Instance,
    LazyImport,
    Module,
    Scope,
    Super,
)
from cvlint.interpreter.syntax.calls import call_value, run_function
from cvlint.interpreter.syntax.imports import project_module
from cvlint.interpreter.uncalled import run_uncalled
from cvlint.interpreter.unknown_code import derived_from, escape, may_change, may_score
from cvlint.libraries.call import FUNCTIONS, HANDLE_METHODS, Call, table_key
from cvlint.libraries.io.printing import report
from cvlint.libraries.scores.presumed import presume_scores
from cvlint.project.modules import Modules
from cvlint.source.document import Chunk, Document
from cvlint.source.site import Site

INHERITED = ("fit", "fit_transform", "predict", "predict_proba", "score")
KEPT_WHEN_BROKEN = (Function, Class, Module, LazyImport, External)


def _inherited(cls: Class, name: str) -> Value:
    """A class method of a library's base class, if it has a handler."""
    names = (f"{base.name}.{name}" for base in cls.lineage if isinstance(base, External))
    return next((External(each) for each in names if table_key(each) in FUNCTIONS), Unknown())


class Interpreter(Machine):
    def __init__(self, trace: Trace, modules: Modules) -> None:
        super().__init__(trace, modules)
        self.chunks_run = 0
        self._resolving: set[tuple[Module, str]] = set()
        self._globals = Scope()
        self._name_module(self._globals, "__main__", trace.document)

    def run(self) -> Trace:
        if chunks := self.trace.document.chunks:
            self.run_up_to(len(chunks))
            self.run_declared()
            self.disk.publish()
            run_uncalled(self)
            presume_scores(self)
        return self.trace

    def run_up_to(self, stop: int) -> None:
        """Runs the document's first chunks, from where it left off."""
        for chunk in self.trace.document.chunks[self.chunks_run : stop]:
            self.frame = Frame(self._globals, chunk)
            self.renew_budget()
            self.heap.journal.clear()
            self._run_chunk(chunk)
            self.chunks_run += 1

    def run_document(self, document: Document, scope: Scope, importer: Site) -> None:
        self._name_module(scope, document.path.stem, document)
        for chunk in document.chunks:
            self.frame = Frame(scope, chunk, importer)
            self._run_chunk(chunk)

    def _name_module(self, scope: Scope, name: str, document: Document) -> None:
        self.heap.store(scope, scope.names, "__name__", Const(name))
        self.heap.store(scope, scope.names, "__file__", Const(document.path.as_posix()))

    def _run_chunk(self, chunk: Chunk) -> None:
        if chunk.names:
            self._skip_broken(chunk)
        lines = chunk.statements
        last = lines[-1] if lines and chunk.displays else None
        if type(last) is cst.SimpleStatementLine and type(shown := last.body[-1]) is cst.Expr:
            self.execute([*lines[:-1], *last.body[:-1]])
            report(self, self.site(shown.value), [self.evaluate(shown.value)])
        else:
            self.execute(lines)

    def _skip_broken(self, chunk: Chunk) -> None:
        changed = may_change(chunk)
        for name in chunk.names:
            value = self.frame.scope.names.get(name)
            if value is not None and not isinstance(value, KEPT_WHEN_BROKEN):
                if may_score(chunk):
                    escape(value)
                if name in changed:
                    self.bind(name, Unknown())

    def scope_of(self, module: Module) -> Scope:
        if module.scope is None:
            module.scope = Scope()
            # A module runs only once, so use a separate journal that no branch can roll back.
            around = self.frame, self.iterations, self.control, self.heap.journal
            self.iterations, self.control, self.heap.journal = (), (), []
            assumption, self.assumption = self.assumption, ""
            is_checked = module.path == self.trace.document.path
            document = None if is_checked else self.modules.load(module.path)
            self.trace.imported.add(module.path)
            if document and not self.is_out_of_budget:
                self.trace.evidence.add_code(document)
                self.run_document(document, module.scope, module.site)
            self.frame, self.iterations, self.control, self.heap.journal = around
            self.assumption = assumption
        return module.scope

    def invoke(
        self,
        function: Value,
        site: Site,
        args: Sequence[Value],
        keywords: dict[str, Value] | None = None,
        is_open: bool = False,
    ) -> Value:
        return call_value(self, function, Call(self, site, list(args), keywords or {}, is_open))

    def formula_of(self, function: Value, by_row: bool) -> tuple[Formula, tuple[Name, ...]] | None:
        return formula_of(function, by_row)

    def iterate(self, value: Value) -> Items:
        return iterate(value)

    def binary(self, symbol: str, left: Value, right: Value, site: Site) -> Value:
        return binary(self, symbol, left, right, site)

    def unknown_result(self, *inputs: Value) -> Value:
        return derived_from(inputs)

    def attribute(self, value: Value, name: str, site: Site) -> Value:
        value = resolved(value)
        if isinstance(value, OneOf):
            return join_all(self.attribute(option, name, site) for option in value.options)
        if isinstance(value, Module):
            return self._module_attribute(value, name)
        if isinstance(value, Class):
            return self._bound(
                value.find(name) or pydantic_method(value, name, site) or _inherited(value, name),
                value,
                None,
                site,
            )
        if isinstance(value, Super):
            found = value.instance.cls.find(name, value.after)
            inherited = found or Method(value.instance.base or value.instance, name)
            return self._bound(inherited, value.instance.cls, value.instance, site)
        if not isinstance(value, Object):
            return attributes.get_attribute(self, value, name, site)
        if name in value.fields:
            return resolved(value.fields[name])
        if isinstance(value, Instance):
            if found := value.cls.find(name) or pydantic_method(value, name, site):
                return self._bound(found, value.cls, value, site)
            if value.base and f"parser.{name}" in HANDLE_METHODS:
                return Method(value.base, name)
            if value.cls.has_unknown_base and name in INHERITED:
                return Method(value, name)
        return materialize(value.fields, name, Unknown())

    def _module_attribute(self, module: Module, name: str) -> Value:
        # Modules may import a name from each other in a circle, or a package from itself.
        is_circular = (module, name) in self._resolving
        scope = self.scope_of(module)
        value = None if is_circular else scope.names.get(name)
        package = module.path if module.path.suffix == ".py" else module.path / "__init__.py"
        if value is None and package.stem == "__init__":
            value = project_module(self, package, name, 1, module.site)
        if is_circular:
            return value or Unknown()
        self._resolving.add((module, name))
        if isinstance(value, LazyImport):
            value = self._module_attribute(value.module, value.name)
        value = value or self.from_stars(scope, name)
        self._resolving.remove((module, name))
        return resolved(value or Unknown())

    def _bound(self, member: Value, cls: Class, instance: Instance | None, site: Site) -> Value:
        if not isinstance(member, Function) or "staticmethod" in member.decorators:
            return member
        if "classmethod" in member.decorators:
            return Bound(member, cls)
        if instance is None:
            return member
        if member.decorators & {"property", "cached_property"}:
            return run_function(self, member, Call(self, site, [], {}), instance)
        return Bound(member, instance)

    def set_attribute(self, target: Value, name: str, value: Value, site: Site) -> None:
        target = resolved(target)
        if isinstance(target, Object):
            self.heap.store(target, target.fields, name, value)
        elif isinstance(target, Class | Module):
            scope = target.scope if isinstance(target, Class) else self.scope_of(target)
            self.heap.store(scope, scope.names, name, value)
        else:
            attributes.set_attribute(self, target, name, value, site)
