"""cvlint finds cross-validation mistakes in scripts and notebooks.

This is the public API. A name is imported on first use, so that the command line starts quickly.
"""

from importlib import import_module

# Not from `typing`: under `python -m`, the user's folder is still first on the path.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from cvlint.analysis import Analysis as Analysis
    from cvlint.config import Config as Config
    from cvlint.config import Overrides as Overrides
    from cvlint.engine import Session as Session
    from cvlint.errors import ConfigError as ConfigError
    from cvlint.explain import page as page
    from cvlint.findings import Diagnostic as Diagnostic
    from cvlint.findings import Finding as Finding
    from cvlint.findings import Fix as Fix
    from cvlint.findings import Level as Level
    from cvlint.findings import Note as Note
    from cvlint.findings import Remark as Remark
    from cvlint.findings import notes as notes
    from cvlint.findings import trail as trail
    from cvlint.ignores import ignore_edit as ignore_edit
    from cvlint.plan import Plan as Plan
    from cvlint.plan import plans as plans
    from cvlint.registry import Rule as Rule
    from cvlint.registry import all_rules as all_rules
    from cvlint.registry import find_rule as find_rule
    from cvlint.registry import rule as rule
    from cvlint.report import Failure as Failure
    from cvlint.report import Report as Report
    from cvlint.run import check as check
    from cvlint.source.document import Cell as Cell
    from cvlint.source.document import Document as Document
    from cvlint.source.errors import SourceError as SourceError
    from cvlint.source.reading import read_document as read_document
    from cvlint.source.site import Site as Site
    from cvlint.source.span import Edit as Edit
    from cvlint.source.span import Position as Position
    from cvlint.source.span import Span as Span
    from cvlint.source.stack import on_large_stack as on_large_stack
    from cvlint.trace.trace import Trace as Trace

_EXPORTS = {
    "analysis": ["Analysis"],
    "config": ["Config", "Overrides"],
    "errors": ["ConfigError"],
    "engine": ["Session"],
    "explain": ["page"],
    "findings": ["Diagnostic", "Finding", "Fix", "Level", "Note", "Remark", "notes", "trail"],
    "ignores": ["ignore_edit"],
    "plan": ["Plan", "plans"],
    "registry": ["Rule", "all_rules", "find_rule", "rule"],
    "report": ["Failure", "Report"],
    "run": ["check"],
    "source.document": ["Cell", "Document"],
    "source.errors": ["SourceError"],
    "source.reading": ["read_document"],
    "source.site": ["Site"],
    "source.span": ["Edit", "Position", "Span"],
    "source.stack": ["on_large_stack"],
    "trace.trace": ["Trace"],
}


def lazy_exports(package: str, exports: dict[str, list[str]]) -> object:
    """A package's `__getattr__`, given the names that each of its modules defines."""
    modules = {name: module for module, names in exports.items() for name in names}

    def find(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return find


if not TYPE_CHECKING:
    __all__ = sorted(name for names in _EXPORTS.values() for name in names)
    __getattr__ = lazy_exports(__name__, _EXPORTS)
