"""Where a variable is bound and read, across the cells of a document."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict

import libcst as cst

from cvlint.fix.reading.syntax import (
    COMPREHENSIONS,
    ancestors,
    elements,
    enclosing,
    holds,
    is_name,
    known,
    nodes_in,
    place,
    walk,
)
from cvlint.patterns import Pattern
from cvlint.source.document import Chunk, Document
from cvlint.source.site import Site

_UNPACKING = (cst.Element, cst.StarredElement, cst.Tuple, cst.List)
_BINDERS = (cst.AssignTarget, cst.AnnAssign, cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr)
_DEFINERS = (cst.FunctionDef, cst.ClassDef, cst.Param, cst.AsName, cst.MatchAs, cst.MatchStar)
_SCOPES = frozenset({*COMPREHENSIONS, cst.FunctionDef, cst.Lambda, cst.ClassDef})
_WORD = Pattern(r"\w+")


def _is_variable(name: Site) -> bool:
    """Not an attribute, a keyword, or a part of what is imported."""
    parent = name.parent and name.parent.node
    if name.node in (getattr(parent, "attr", None), getattr(parent, "keyword", None)):
        return False
    if isinstance(parent, cst.AsName) or not enclosing(name, cst.Import, cst.ImportFrom):
        return True
    alias = enclosing(name, cst.ImportAlias)
    return bool(alias and isinstance(alias.node, cst.ImportAlias) and not alias.node.asname)


def binder(name: Site) -> Site | None:
    """The node that binds this occurrence of a name, or None where it is only read."""
    return name.chunk.document.once(_binder, name)


def _binder(name: Site) -> Site | None:
    target = name
    for parent in ancestors(name):
        node = parent.node
        if isinstance(node, (*_BINDERS, cst.Del)):
            return parent if getattr(node, "target", None) is target.node else None
        if isinstance(node, _DEFINERS):
            bound = enclosing(name, cst.ImportAlias) or parent
            return bound if node.name is target.node else None
        if not isinstance(node, _UNPACKING):
            break
        target = parent
    return enclosing(name, cst.ImportAlias)


def variables(site: Site) -> list[Site]:
    """Every occurrence of a variable inside a node."""
    return [each for each in walk(site) if type(each.node) is cst.Name and _is_variable(each)]


def is_read(name: Site) -> bool:
    bound = binder(name)
    return bound is None or isinstance(bound.node, cst.AugAssign | cst.Del)


def read_in(site: Site) -> set[str]:
    return {name.text for name in variables(site) if is_read(name)}


def bound_in(site: Site) -> set[str]:
    return {name.text for name in variables(site) if binder(name)}


def _names_in(chunk: Chunk) -> dict[str, list[cst.Name]]:
    found = defaultdict(list)
    for node in nodes_in(*chunk.statements):
        if type(node) is cst.Name:
            found[node.value].append(node)
    return found


def _variables_of(chunk: Chunk, name: str) -> list[Site]:
    sites = (Site(chunk, node) for node in chunk.document.once(_names_in, chunk).get(name, ()))
    return list(filter(_is_variable, sites))


def _chunks_by_word(document: Document) -> dict[str, list[Chunk]]:
    found = defaultdict(list)
    for chunk in document.chunks:
        for word in set(_WORD.findall(chunk.parse.code)):
            found[word].append(chunk)
    return found


def everywhere(document: Document, name: str) -> list[Site]:
    """The occurrences of a name as a variable, in any scope."""
    return document.once(_everywhere, document, name)


def _everywhere(document: Document, name: str) -> list[Site]:
    # Some letters of an identifier, such as combining marks, end a word.
    by_word = document.once(_chunks_by_word, document)
    chunks = min((by_word.get(word, []) for word in _WORD.findall(name)), key=len, default=())
    return [site for chunk in chunks for site in document.once(_variables_of, chunk, name)]


def is_in_broken_code(document: Document, name: str) -> bool:
    return name in document.once(_broken_names, document)


def _broken_names(document: Document) -> set[str]:
    return {name for chunk in document.chunks for name in chunk.names}


def _scopes(site: Site) -> list[Site]:
    """The scopes whose variables a node can see, innermost first."""
    inner, found = site, list[Site]()
    for outer in ancestors(site):
        node = outer.node
        if type(node) not in _SCOPES:
            is_inside = False
        elif isinstance(node, COMPREHENSIONS):
            is_inside = not holds(outer.at(node.for_in.iter), site)
        elif isinstance(node, cst.FunctionDef | cst.Lambda):
            is_parameter = isinstance(inner.node, cst.Parameters) and is_name(site)
            is_inside = inner.node is node.body or bool(is_parameter and binder(site))
        else:
            is_inside = not found and isinstance(node, cst.ClassDef) and inner.node is node.body
        if is_inside:
            found.append(outer)
        inner = outer
    return found


def scope_of(site: Site) -> Site | None:
    """The function, class or comprehension that a node runs in. None is the top level."""
    return next(iter(site.chunk.document.once(_scopes, site)), None)


def _owner(name: str, at: Site) -> Site | None:
    once = at.chunk.document.once
    for scope in once(_scopes, at):
        if (is_local := once(_is_local, name, scope)) is not None:
            return scope if is_local else None
    return None


def _is_local(name: str, scope: Site) -> bool | None:
    """False where it is declared global, and None where the scopes around decide."""
    sites = scope.chunk.document.once(_variables_of, scope.chunk, name)
    own = [each for each in sites if scope_of(each) == scope]
    if any(enclosing(each, cst.Global) for each in own):
        return False
    return (any(map(binder, own)) and not any(enclosing(e, cst.Nonlocal) for e in own)) or None


def occurrences(name: str, at: Site) -> list[Site]:
    """All occurrences of the variable that a name means at some place, in order."""
    document = at.chunk.document
    return document.once(_occurrences, document, name, _owner(name, at))


def occurrences_between(name: str, first: Site, last: Site) -> list[Site]:
    """The occurrences after the start of `first` and before the start of `last`."""
    found = occurrences(name, first)
    return found[
        bisect_right(found, place(first), key=place) : bisect_left(found, place(last), key=place)
    ]


def _occurrences(document: Document, name: str, owner: Site | None) -> list[Site]:
    sites = document.once(_variables_of, owner.chunk, name) if owner else everywhere(document, name)
    return sorted((site for site in sites if _owner(name, site) == owner), key=place)


def bindings(name: str, at: Site) -> list[Site]:
    return list(filter(binder, occurrences(name, at)))


def uses(name: str, at: Site) -> list[Site]:
    return list(filter(is_read, occurrences(name, at)))


def _takes_effect(binding: Site) -> tuple[int, tuple[int, int]]:
    """An assignment binds only after its value has been worked out."""
    bound, last = known(binder(binding)), binding
    if isinstance(bound.node, cst.For):
        last = bound.at(bound.node.iter)
    elif isinstance(bound.node, cst.AssignTarget) and bound.parent:
        last = bound.parent
    elif isinstance(bound.node, _BINDERS):
        last = bound
    return last.chunk.rank, last.span.end


def surely_precedes(first: Site, second: Site) -> bool:
    """Whether every path to `second` passes through `first`."""
    if place(first) > place(second):
        return False
    blocks = (each for each in ancestors(first) if isinstance(each.node, cst.BaseSuite))
    return all(holds(b, second) or _is_with_block(b) for b in blocks)


def _is_with_block(block: Site) -> bool:
    return bool(block.parent and isinstance(block.parent.node, cst.With))


def reaching(name: str, at: Site) -> list[Site]:
    """The bindings that a name may have its value from, at some place."""
    return list(at.chunk.document.once(_reaching, name, at))


def _reaching(name: str, at: Site) -> list[Site]:
    document, owner = at.chunk.document, _owner(name, at)
    function = enclosing(at, cst.FunctionDef)
    is_local = function is None or (owner is not None and holds(function, owner))
    if not is_local or (owner and isinstance(owner.node, COMPREHENSIONS)):
        return bindings(name, at)
    own, foreign = document.once(_bindings_by_scope, document, name, owner)
    found, sure = list(foreign), None
    above = bisect_right(own, place(at), key=place)
    for each in reversed(own[:above]):
        if _takes_effect(each) <= place(at):
            found.append(each)
            if surely_precedes(each, at) and not _may_skip(each, at):
                sure = each
                break
    for loop in ancestors(at):
        if type(loop.node) in (cst.For, cst.While) and not (sure and holds(loop, sure)):
            is_repeated = not isinstance(loop.node, cst.For) or not holds(at.at(loop.node.iter), at)
            found += [each for each in own if is_repeated and holds(loop, each)]
    return sorted(set(found), key=place)


def _bindings_by_scope(
    document: Document, name: str, owner: Site | None
) -> tuple[list[Site], list[Site]]:
    """The bindings in the variable's own scope, and those made from other scopes."""
    every = list(filter(binder, document.once(_occurrences, document, name, owner)))
    own = [each for each in every if scope_of(each) == owner]
    return own, [each for each in every if scope_of(each) != owner]


def _may_skip(binding: Site, at: Site) -> bool:
    bound = binder(binding)
    return bool(bound and isinstance(bound.node, cst.For) and not holds(bound, at))


def readers(binding: Site) -> list[Site]:
    """The uses that may see the value of one binding."""
    name, document = binding.text, binding.chunk.document
    return list(document.once(_readers, document, name, _owner(name, binding)).get(binding, ()))


def _readers(document: Document, name: str, owner: Site | None) -> dict[Site, list[Site]]:
    found = defaultdict(list)
    for use in filter(is_read, document.once(_occurrences, document, name, owner)):
        for binding in reaching(name, use):
            found[binding].append(use)
    return found


def value_of(binding: Site) -> Site | None:
    """`value` in `binding = value`, and in `other, binding = 1, value`."""
    bound = binding.parent
    if bound and bound.parent and binding in (targets := elements(bound.parent)):
        values = elements(value_of(bound.parent))
        return values[targets.index(binding)] if len(values) == len(targets) else None
    line = bound.parent if bound and isinstance(bound.node, cst.AssignTarget) else bound
    if line and isinstance(line.node, cst.Assign | cst.AnnAssign) and line.node.value:
        return line.at(line.node.value) if binder(binding) else None
    return None


def definition(use: Site) -> Site | None:
    """The expression that a name was surely assigned."""
    found = reaching(use.text, use) if is_name(use) else []
    return value_of(found[0]) if len(found) == 1 else None


def origin(expression: Site) -> Site:
    """Follows plain assignments back from an expression to the one that defines it."""
    seen = {expression}
    while (earlier := definition(expression)) and earlier not in seen:
        seen.add(expression := earlier)
    return expression


def means_the_same(expression: Site, at: Site) -> bool:
    """Whether the variables of an expression have the same bindings at another place."""
    outside = [
        name
        for name in variables(expression)
        if not ((owner := _owner(name.text, name)) and holds(expression, owner))
    ]
    return all(reaching(name.text, name) == reaching(name.text, at) for name in outside)
