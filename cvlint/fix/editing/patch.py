"""Collects the edits of one fix."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterator, Sequence, Set
from contextvars import ContextVar
from functools import cached_property
from itertools import chain, count

import libcst as cst

from cvlint.findings import Fix
from cvlint.fix.editing import items, statements
from cvlint.fix.editing.imports import Imports
from cvlint.fix.reading.names import (
    binder,
    everywhere,
    is_in_broken_code,
    scope_of,
    surely_precedes,
)
from cvlint.fix.reading.syntax import (
    CannotFix,
    ancestors,
    argument,
    arguments_of,
    block_of,
    is_name,
    keywords,
    known,
    node_of,
    require,
)
from cvlint.patterns import Pattern
from cvlint.source.document import Document
from cvlint.source.site import Site
from cvlint.source.span import Edit, Position, Span

_BARE_MAGIC = Pattern(r"\s*%%.*\s*")
# The names that other fixes bring in, which are to be applied together with this one.
RESERVED_NAMES: ContextVar[Set[str]] = ContextVar("reserved_names", default=frozenset())


class Patch:
    """Each method raises `CannotFix` where its edit is not certain to be right."""

    def __init__(self, document: Document) -> None:
        self.document = document
        # In the order in which they were made.
        self._edits: list[Edit] = []
        self._taken_names = set(RESERVED_NAMES.get())
        self._named: dict[str, list[tuple[str, Site]]] = {}
        self._settings: dict[tuple[Site, str], str] = {}
        self._added: dict[Site, dict[str, str]] = {}
        self._removed: dict[Site, list[Site]] = {}
        self._deleted: list[Site] = []
        self._extended: list[Site] = []

    def _own(self, site: Site) -> Site:
        require(site.chunk.document is self.document and site.chunk.is_verbatim)
        require(not site.chunk.error)
        return site

    def _add(self, edit: Edit) -> None:
        if edit not in self._edits:
            self._edits.append(edit)

    def replace(self, site: Site, text: str) -> None:
        # `del name` and `name *= 2` read a variable, but only a name can replace it there.
        require(text.isidentifier() or not (is_name(site) and binder(site)))
        self._add(Edit(self._own(site).span, _requoted(text, site)))

    def wrap(self, site: Site, before: str, after: str) -> None:
        """Puts text around a node. Other edits may change the node itself."""
        span = self._own(site).outer_span
        self._add(Edit(span._replace(end=span.start), _requoted(before, site)))
        self._add(Edit(span._replace(start=span.end), _requoted(after, site)))

    def append(self, item: Site, *texts: str) -> None:
        """Adds items after one in a written list or call."""
        for edit in items.inserted_after(self._own(item), [_requoted(t, item) for t in texts]):
            self._add(edit)

    def prepend(self, item: Site, text: str) -> None:
        self._add(items.inserted_before(self._own(item), [_requoted(text, item)]))

    def remove_items(self, given: Sequence[Site], unwanted: Sequence[Site]) -> None:
        self._edits += items.removed(given, [self._own(item) for item in unwanted])

    def changes(self, site: Site) -> bool:
        """Whether an edit made so far lies within a node."""
        return any(_is_within(edit.span, site.span) for edit in self._edits)

    # Names.

    @cached_property
    def _imports(self) -> Imports:
        return Imports(self.document)

    def spell(self, dotted: str, at: Site, alias: str | None = None) -> str:
        """The text for a library name at `at`, imported if needed, as `alias` on a name clash."""
        return self._imports.spell(dotted, self._own(at), alias)

    def free_name(self, *wishes: str) -> str:
        """The first of `wishes` that the document does not use, or else a numbered name."""
        numbered = (f"{wishes[0]}_{number}" for number in count(2))
        name = next(filter(self._is_free, chain(wishes, numbered)))
        self._taken_names.add(name)
        return name

    def name_for(self, text: str, at: Site, *wishes: str) -> str:
        """Assigns an expression to a free name above a statement, or reuses this patch's own."""
        for name, earlier in self._named.get(text, ()):
            if surely_precedes(earlier, at) and scope_of(earlier) == scope_of(at):
                return name
        name = self.free_name(*wishes)
        self.insert_before(at, statements.continued(f"{name} = ", text, at))
        self._named.setdefault(text, []).append((name, at.statement))
        return name

    def _is_free(self, name: str) -> bool:
        is_used = everywhere(self.document, name) or is_in_broken_code(self.document, name)
        return not (is_used or name in self._taken_names or hasattr(builtins, name))

    def quoted(self, value: object) -> str:
        """A constant, in the quotes that the document mostly uses."""
        text, is_double = repr(value), self.document.once(_prefers_double_quotes, self.document)
        return f'"{text[1:-1]}"' if is_double and text[0] == "'" and '"' not in text else text

    # Calls.

    def call_instead(self, call: Site, dotted: str) -> None:
        """Changes the callee to another name of the same module, in the same import style."""
        function = node_of(call, cst.Call).func
        if isinstance(function, cst.Attribute):
            self.replace(call.at(function.attr), dotted.rpartition(".")[2])
        else:
            self.replace(call.at(function), self.spell(dotted, call))

    def set_argument(self, call: Site, name: str, text: str, position: int | None = None) -> None:
        """Sets an argument. A new one is positional if it comes next, and else a keyword."""
        # A call that runs several times may be asked for a different argument each time.
        require(self._settings.setdefault((call, name), text) == text)
        if given := argument(self._own(call), name, position):
            self.replace(given, text)
            return
        text, added = _requoted(text, call), self._added.setdefault(call, {})
        is_next = position == len(arguments_of(call)) + len(added)
        is_bare = is_next and not keywords(call) and "=" not in "".join(added.values())
        added.setdefault(name, text if is_bare else items.keyword_text(call, name, text))

    def remove_argument(self, call: Site, name: str, position: int | None = None) -> None:
        if given := argument(self._own(call), name, position):
            self._removed.setdefault(call, []).append(known(given.parent))

    def _settle_arguments(self, call: Site) -> None:
        given = [call.at(each) for each in arguments_of(call)]
        new = list(self._added.pop(call, {}).values())
        unwanted = list(dict.fromkeys(self._removed.pop(call, ())))
        if new and unwanted and given[-1] in unwanted:
            unwanted.remove(given[-1])
            self.replace(given[-1], ", ".join(new))
        elif new and given:
            last = node_of(given[-1], cst.Arg).value
            require(last.lpar or not isinstance(last, cst.GeneratorExp))
            self._edits += items.inserted_after(given[-1], new)
        elif new:
            inside = call.span.end._replace(column=call.span.end.column - 1)
            self._add(Edit(call.span._replace(start=inside, end=inside), ", ".join(new)))
        self._edits += items.removed(given, unwanted)

    # Statements. Each method takes any node of the statement, and unindented text.

    def _line(self, site: Site) -> Site:
        return statements.line_of(self._own(site))

    def insert_before(self, site: Site, text: str, above_comments: bool = False) -> None:
        self._extended.append(line := self._line(site))
        self._add(statements.put_before(line, text, above_comments))

    def insert_after(self, site: Site, text: str) -> None:
        self._extended.append(line := self._line(site))
        self._add(statements.put_after(line, text))

    def delete(self, site: Site, with_comments: bool = False) -> None:
        self._deleted.append(line := self._line(site))
        self._add(statements.deleted(line, with_comments))

    def cut(self, site: Site) -> str:
        """Deletes a statement, and returns it with its comments and the edits made so far."""
        line = self._line(site)
        require(statements.can_be_reindented(line))
        rows = self.take(statements.extent(line, with_comments=True)).split("\n")
        self.delete(line, with_comments=True)
        return "\n".join(row.removeprefix(statements.indentation(line)) for row in rows)

    def take(self, span: Span) -> str:
        """A span's text with the edits made inside it so far, which are withdrawn."""
        for call in [*self._added, *self._removed]:
            if _is_within(call.span, span):
                self._settle_arguments(call)
        inner = [edit for edit in self._edits if _is_within(edit.span, span)]
        self._edits = [edit for edit in self._edits if edit not in inner]
        pieces = []
        for edit in sorted(inner, key=_position):
            require(span.start <= edit.span.start)
            pieces += [self.document.text(span._replace(end=edit.span.start)), edit.text]
            span = span._replace(start=edit.span.end)
        return "".join([*pieces, self.document.text(span)])

    # The result.

    def _applied(self, edits: list[Edit]) -> Document:
        try:
            return self.document.edited(edits)
        except ValueError:
            raise CannotFix from None

    def _line_breaks(self, edits: list[Edit]) -> list[Edit]:
        """Where new arguments make a row too long, they go on a row of their own."""
        calls = dict.fromkeys(items.outermost_call(call) for call, _ in self._settings)
        return [edit for call in calls for edit in items.broken_if_long(call, edits)]

    def finish(self) -> tuple[Edit, ...]:
        for call in [*self._added, *self._removed]:
            self._settle_arguments(call)
        for line in self._deleted:
            kept = (s not in self._deleted or s in self._extended for s in block_of(line))
            require(line.parent is None or any(kept))
        edits = [edit for edit in self._edits if edit.text != self.document.text(edit.span)]
        require(edits)
        self._applied(edits)
        edits += self._line_breaks(edits)
        edits = list(
            statements.keeping_comments(self.document, [*self._imports.edits(edits), *edits])
        )
        edited = self._applied(edits)
        # IPython refuses a cell magic with nothing below it.
        cells = zip(self.document.cells, edited.cells, strict=True)
        require(not any(new != old and _BARE_MAGIC.fullmatch(new.text) for old, new in cells))
        if self.document.blocks is not None:
            from cvlint.fix.editing.text_notebooks import supporting_edits

            edits += supporting_edits(self.document, edited)
        return tuple(statements.keeping_cell_ends(self.document, sorted(edits, key=_position)))


def _prefers_double_quotes(document: Document) -> bool:
    return sum(cell.text.count('"') - cell.text.count("'") for cell in document.cells) >= 0


def _requoted(text: str, at: Site) -> str:
    """Before Python 3.12, a field of an f-string cannot hold the quotes of that string."""
    quotes = [each.node.end for each in ancestors(at) if type(each.node) is cst.FormattedString]
    if any(quote in text for quote in quotes):
        require(len(quotes) == 1 and not ('"' in text and "'" in text))
        return text.translate(str.maketrans("'\"", "\"'"))
    return text


def _position(edit: Edit) -> tuple[int, Position, Position]:
    return edit.span.cell or 0, edit.span.start, edit.span.end


def _is_within(inner: Span, outer: Span) -> bool:
    return inner.cell == outer.cell and outer.start <= inner.start and inner.end <= outer.end


def offer(document: Document, build: Callable[[Patch], str], safe: bool = False) -> Iterator[Fix]:
    """The fix that `build` writes and returns the title of, unless it gives up."""
    patch = Patch(document)
    try:
        title = build(patch)
        edits = patch.finish()
    except CannotFix:
        return
    yield Fix(title, edits, safe)
