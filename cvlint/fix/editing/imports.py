"""Writes library names as a file imports them, and updates its imports to match a fix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from cvlint.fix.editing import statements
from cvlint.fix.editing.items import inserted_after, inserted_before, removed
from cvlint.fix.editing.statements import LONG_ROW
from cvlint.fix.reading.imports import Imported, imported_by, imports_of
from cvlint.fix.reading.names import (
    binder,
    bindings,
    everywhere,
    is_in_broken_code,
    reaching,
    scope_of,
    surely_precedes,
)
from cvlint.fix.reading.syntax import (
    ancestors,
    block_of,
    enclosing,
    holds,
    mentions,
    place,
    require,
)
from cvlint.patterns import Pattern
from cvlint.source.document import Document
from cvlint.source.site import Site
from cvlint.source.span import Edit

# Libraries that are conventionally imported under an alias.
_CUSTOMARY = {"numpy": "np", "pandas": "pd"}
_WORD = Pattern(r"[^\W\d]\w*")


class Imports:
    """The imports that one fix needs."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._existing = document.once(imports_of, document)
        # New names, keyed by the import that they join or the statement that they go beside.
        self._joining: dict[Site, list[str]] = {}
        self._new: dict[tuple[Site, str], list[str]] = {}

    def _in_effect(self, at: Site) -> list[Imported]:
        """The imports above `at`. Later ones never count: a function may run before them."""
        return [
            each
            for each in self._existing
            if surely_precedes(each.line, at)
            and ((scope := scope_of(each.line)) is None or holds(scope, at))
        ]

    def _is_intact(self, imported: Imported, at: Site) -> bool:
        """Whether its name still means what was imported."""
        name = imported.spelling.partition(".")[0]
        meant = imported.dotted, imported.spelling
        same = [
            e.alias for e in self._existing if (e.dotted, e.spelling) == meant or "." in e.spelling
        ]
        return all(binder(each) in same for each in reaching(name, at))

    def spell(self, dotted: str, at: Site, alias: str | None) -> str:
        module, _, name = dotted.rpartition(".")
        usable = self._in_effect(at)
        for each in usable:
            if each.dotted == dotted and self._is_intact(each, at):
                return each.spelling
        # What this fix has already added above serves here too.
        for (neighbour, start), entries in self._new.items():
            is_above = surely_precedes(neighbour, at) and scope_of(neighbour) is None
            if is_above and start == f"from {module} import " and name in entries:
                return name
        siblings = [each for each in usable if each.module == module]
        if any(each.alias is None for each in siblings) and not bindings(name, at):
            return name
        for each in usable:
            if each.dotted == module and not siblings and self._is_intact(each, at):
                return f"{each.spelling}.{name}"
        if short := _CUSTOMARY.get(module):
            require(self._is_free(short, module, at))
            self._add_line(f"import {module} as ", short, module, usable, at)
            return f"{short}.{name}"
        entry = name
        if not self._is_free(name, dotted, at):
            require(alias and not bindings(alias, at))
            entry = f"{name} as {alias}"
        lines = [each.line for each in siblings if each.alias and each.line.chunk.is_verbatim]
        if lines and _has_room(lines[-1], entry):
            self._joining.setdefault(lines[-1], []).append(entry)
        else:
            self._add_line(f"from {module} import ", entry, module, usable, at)
        return entry.rpartition(" ")[2]

    def _is_free(self, name: str, dotted: str, at: Site) -> bool:
        same = [each.alias for each in self._existing if each.dotted == dotted]
        return all(binder(each) in same for each in bindings(name, at))

    def _add_line(
        self, start: str, entry: str, module: str, usable: Sequence[Imported], at: Site
    ) -> None:
        usable = [e for e in usable if e.line.chunk.is_verbatim and _is_own_line(e.line)]
        library = module.partition(".")[0]
        related = [each for each in usable if each.dotted.partition(".")[0] == library]
        if related:
            earlier = [each for each in related if (each.module or each.dotted) <= module]
            neighbour = (earlier or related)[-1].line.statement
        elif usable:
            neighbour = _end_of_run(usable[0].line.statement, at)
        else:
            neighbour = statements.line_of([at, *ancestors(at)][-1])
        self._new.setdefault((neighbour, start), []).append(entry)

    def edits(self, others: Sequence[Edit]) -> Iterator[Edit]:
        """Adds what was asked for, and drops the names that the other edits leave unused."""
        unused = self._left_unused(others)
        for line in dict.fromkeys([*self._joining, *(each.line for each in unused)]):
            unwanted = [each.alias for each in unused if each.line == line and each.alias]
            yield from self._changed(line, sorted(set(self._joining.get(line, ()))), unwanted)
        for (neighbour, start), entries in self._new.items():
            text = start + ", ".join(sorted(set(entries)))
            if any(each.line.statement == neighbour for each in self._existing):
                yield statements.put_after(neighbour, text)
            else:
                yield statements.put_before(neighbour, text, above_comments=True)

    def _changed(self, line: Site, new: list[str], unwanted: list[Site]) -> Iterator[Edit]:
        aliases = [each.alias for each in imported_by(line) if each.alias]
        if new and unwanted:
            yield Edit(unwanted[0].span, ", ".join(new))
            yield from removed(aliases, unwanted[1:])
        elif new:
            names = [alias.text for alias in aliases]
            later = [a for a in aliases if a.text > new[0]] if names == sorted(names) else []
            if later:
                yield inserted_before(later[0], new)
            else:
                yield from inserted_after(aliases[-1], new)
        elif len(unwanted) < len(aliases):
            yield from removed(aliases, unwanted)
        elif all(neighbour != line.statement for neighbour, _ in self._new) and _can_go(line):
            yield statements.deleted(line.statement, with_comments=False)

    def _left_unused(self, edits: Sequence[Edit]) -> list[Imported]:
        document = self._document
        gone = {word for edit in edits for word in _WORD.findall(document.text(edit.span))}
        doubtful = [each for each in self._existing if each.module and each.spelling in gone]
        doubtful = [each for each in doubtful if not _is_read_elsewhere(each, edits)]
        if not doubtful or document.path.name == "__init__.py":
            return []
        edited = document.edited(edits)
        return [e for e in doubtful if e.line.chunk.is_verbatim and _is_unused(edited, e.spelling)]


def _is_read_elsewhere(imported: Imported, edits: Sequence[Edit]) -> bool:
    """Whether a use survives the edits. This saves most fixes from parsing the result."""
    home, spans = imported.line.chunk, [edit.span for edit in edits]
    uses = (e.span for e in everywhere(home.document, imported.spelling) if e.chunk is not home)
    return any(
        all(s.cell != use.cell or s.end < use.start or use.end < s.start for s in spans)
        for use in uses
    )


def _is_unused(document: Document, name: str) -> bool:
    """Magics, broken code and `__all__` can use a name that no tree shows as a variable."""
    is_hidden = mentions(document, rf"^[ \t]*[%!?].*\b{name}\b|['\"]{name}['\"]")
    return len(everywhere(document, name)) == 1 and not (
        is_hidden or is_in_broken_code(document, name)
    )


def _is_own_line(line: Site) -> bool:
    parent = line.parent and line.parent.node
    is_alone = isinstance(parent, cst.SimpleStatementLine) and len(parent.body) == 1
    return is_alone and not enclosing(line, cst.With)


def _has_room(line: Site, entry: str) -> bool:
    span = line.span
    is_full = span.end.column <= LONG_ROW + 1 < span.end.column + len(f", {entry}")
    return span.start.row != span.end.row or not is_full


def _can_go(line: Site) -> bool:
    return _is_own_line(line) and len(block_of(line.statement)) > 1


def _end_of_run(first: Site, at: Site) -> Site:
    """The last statement in the block of consecutive imports that starts at `first`."""
    block = block_of(first)
    for statement in block[block.index(first) + 1 :]:
        body = statement.node.body if isinstance(statement.node, cst.SimpleStatementLine) else ()
        is_import = len(body) == 1 and isinstance(body[0], cst.Import | cst.ImportFrom)
        if not (is_import and statement.chunk.is_verbatim) or place(statement) > place(at):
            break
        first = statement
    return first
