"""Runs a document, and the project modules that it uses, over abstract values."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from cvlint.evidence.measures import Evidence

# These enter their handlers in the machine's tables.
from cvlint.flow import loops, statements  # noqa: F401
from cvlint.flow.broken import may_change, may_score
from cvlint.flow.calls import call_value, run_function
from cvlint.flow.imports import project_module
from cvlint.flow.machine import Machine
from cvlint.flow.scopes import (
    Bound,
    Class,
    Frame,
    Function,
    Imported,
    Instance,
    Module,
    Scope,
    Super,
)
from cvlint.flow.uncalled import run_uncalled
from cvlint.libraries import attributes
from cvlint.libraries.call import Call
from cvlint.libraries.reporting import report
from cvlint.libraries.unscored import presume_scores
from cvlint.libraries.unseen import escape
from cvlint.source.chunk import Chunk
from cvlint.source.document import Document
from cvlint.source.modules import Modules
from cvlint.source.site import Site
from cvlint.trace.join import join_all
from cvlint.trace.trace import Trace
from cvlint.trace.values import Const, External, Method, Object, OneOf, Unknown, Value, resolved

INHERITED = ("fit", "fit_transform", "predict", "predict_proba", "score")
KEPT_WHEN_BROKEN = (Function, Class, Module, Imported, External)


def interpret(
    document: Document, modules: Modules, evidence: Evidence, max_fits: int | None = None
) -> Trace:
    return Interpreter(Trace(document, evidence, max_fits), modules).run()


class Interpreter(Machine):
    def __init__(self, trace: Trace, modules: Modules) -> None:
        super().__init__(trace, modules)
        self._resolving: set[tuple[Module, str]] = set()

    def run(self) -> Trace:
        if self.trace.document.chunks:
            self.run_document(self.trace.document, Scope(), None)
            run_uncalled(self)
            presume_scores(self)
        return self.trace

    def run_document(self, document: Document, scope: Scope, importer: Site | None) -> None:
        scope.names["__name__"] = Const(document.path.stem if importer else "__main__")
        scope.names["__file__"] = Const(document.path.as_posix())
        for chunk in document.chunks:
            self.frame = Frame(scope, chunk, importer)
            if importer is None:
                self.renew_budget()
                self.heap.journal.clear()
            self._run_chunk(chunk)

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
            # It runs only once, so no branch may undo that.
            around = self.frame, self.passes, self.control, self.heap.journal
            self.passes, self.control, self.heap.journal = (), (), []
            is_checked = module.path == self.trace.document.path
            document = None if is_checked else self.modules.load(module.path)
            self.trace.imported.add(module.path)
            if document and not self.is_spent:
                self.trace.evidence.add_code(document)
                self.run_document(document, module.scope, module.site)
            self.frame, self.passes, self.control, self.heap.journal = around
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

    def attribute(self, value: Value, name: str, site: Site) -> Value:
        value = resolved(value)
        if isinstance(value, OneOf):
            return join_all(self.attribute(option, name, site) for option in value.options)
        if isinstance(value, Module):
            return self._module_attribute(value, name)
        if isinstance(value, Class):
            return self._bound(value.find(name) or Unknown(), value, None, site)
        if isinstance(value, Super):
            found = value.instance.cls.find(name, value.after)
            inherited = found or Method(value.instance, name)
            return self._bound(inherited, value.instance.cls, value.instance, site)
        if not isinstance(value, Object):
            return attributes.get_attribute(self, value, name, site)
        if name in value.fields:
            return resolved(value.fields[name])
        if isinstance(value, Instance):
            if found := value.cls.find(name):
                return self._bound(found, value.cls, value, site)
            if value.cls.has_unseen_base and name in INHERITED:
                return Method(value, name)
        return value.fields.setdefault(name, Unknown())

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
        if isinstance(value, Imported):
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
