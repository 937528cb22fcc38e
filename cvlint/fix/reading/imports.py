"""What a document imports, and what its names therefore stand for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst
from libcst.helpers import get_full_name_for_node

from cvlint.fix.reading.names import binder, reaching
from cvlint.fix.reading.syntax import walk
from cvlint.source.document import Document
from cvlint.source.site import Site


class Imported(NamedTuple):
    line: Site
    # None for `*`.
    alias: Site | None
    dotted: str
    spelling: str

    @property
    def module(self) -> str | None:
        """What it is imported from."""
        is_from = isinstance(self.line.node, cst.ImportFrom)
        return self.dotted.rpartition(".")[0] if is_from else None


def imported_by(line: Site) -> Iterator[Imported]:
    node, prefix = line.node, ""
    if isinstance(node, cst.ImportFrom):
        module = get_full_name_for_node(node.module) if node.module else ""
        prefix = f"{'.' * len(node.relative)}{module}."
    if not isinstance(node, cst.Import | cst.ImportFrom):
        return
    if isinstance(node.names, cst.ImportStar):
        yield Imported(line, None, f"{prefix}*", "*")
        return
    for alias in node.names:
        name = alias.evaluated_name
        yield Imported(line, line.at(alias), prefix + name, alias.evaluated_alias or name)


def imports_of(document: Document) -> list[Imported]:
    chunks = [chunk for chunk in document.chunks if "import" in chunk.parse.code]
    sites = (s for chunk in chunks for node in chunk.statements for s in walk(Site(chunk, node)))
    return [each for site in sites for each in imported_by(site)]


def dotted_name(expression: Site) -> str | None:
    """What `np.std` or `KFold` stands for, by the import that it comes from."""
    is_plain = isinstance(expression.node, cst.Name | cst.Attribute)
    first, dot, rest = expression.text.partition(".")
    bound = [binder(each) for each in reaching(first, expression)] if is_plain else []
    found = {
        first if "." in each.spelling else each.dotted
        for alias in bound
        if alias and alias.parent
        for each in imported_by(alias.parent)
        if each.alias == alias
    }
    return found.pop() + dot + rest if len(found) == 1 else None
