"""Holds a document's fixes back until the gate has analysed them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from cvlint.findings import Diagnostic, Fix, Level
from cvlint.registry import Rule, all_rules
from cvlint.source.stack import on_large_stack
from cvlint.triage import Raised

if TYPE_CHECKING:
    from cvlint.evidence.measures import Evidence
    from cvlint.fix.safety.gate import Gate, Verdict
    from cvlint.neighbours import Neighbours
    from cvlint.source.document import Document
    from cvlint.source.modules import Modules
    from cvlint.source.span import Edit, Span
    from cvlint.trace.trace import Trace
    from cvlint.trace.uses import Uses


class Vetting:
    def __init__(
        self,
        trace: Trace,
        selected: Sequence[Rule],
        modules: Modules,
        evidence_for: Callable[[Document], Evidence],
        neighbours: Callable[[], Neighbours],
    ) -> None:
        self._trace = trace
        self._selected = selected
        self._modules = modules
        self._evidence_for = evidence_for
        self._neighbours = neighbours
        self._drafts: dict[tuple[str, Span], Callable[[], tuple[Fix, ...]]] = {}
        self._verdicts: dict[tuple[str, Span], Verdict] = {}

    def guarded(self, diagnostic: Diagnostic, is_assumed: bool) -> Diagnostic:
        """The diagnostic, with `fixes` that have passed the gate."""

        @cache
        def drafts() -> tuple[Fix, ...]:
            built = on_large_stack(lambda: tuple(diagnostic.fixes()))
            return tuple(each._replace(safe=each.safe and not is_assumed) for each in built)

        self._drafts[diagnostic.code, diagnostic.span] = drafts
        return diagnostic._replace(fixes=partial(self._fixes, diagnostic))

    def drafts(self, diagnostic: Diagnostic) -> tuple[Fix, ...]:
        """The fixes as their rule wrote them. The gate may yet lower or withhold any of them."""
        return self._drafts.get((diagnostic.code, diagnostic.span), tuple)()

    def objection(self, diagnostic: Diagnostic) -> str:
        """Why a finding has no fix, where the gate withheld it."""
        verdict = self._verdicts.get((diagnostic.code, diagnostic.span))
        return verdict.objection if verdict else ""

    def are_safe_together(self, codes: Sequence[str], edits: Sequence[Edit]) -> bool:
        return on_large_stack(lambda: self._gate.hazard(codes, edits, safe=True)) is None

    def watch(self, document: Document) -> tuple[Trace, Uses]:
        from cvlint.flow.watching import WatchingInterpreter
        from cvlint.trace.trace import Trace

        trace = Trace(document, self._evidence_for(document), self._trace.max_fits)
        interpreter = WatchingInterpreter(trace, self._modules)
        return interpreter.run(), interpreter.record

    def mistakes(self, trace: Trace) -> Counter[tuple[str, Level]]:
        # A fix must not bring an error, even one whose rule is switched off.
        rules = [rule for rule in all_rules() if rule in self._selected or not rule.opt_in]
        raised = [Raised(rule, each) for rule in rules if rule.check for each in rule.check(trace)]
        worst_last = sorted(raised, key=lambda each: -list(Level).index(each.level))
        levels = {(each.rule.code, each.finding.at): each.level for each in worst_last}
        return Counter((code, level) for (code, _), level in levels.items())

    def _fixes(self, diagnostic: Diagnostic) -> tuple[Fix, ...]:
        key, drafts = (diagnostic.code, diagnostic.span), self.drafts(diagnostic)
        if drafts and key not in self._verdicts:
            verdict = on_large_stack(lambda: self._gate.verdict(diagnostic.code, drafts))
            self._verdicts[key] = verdict
        return self._verdicts[key].fixes if drafts else ()

    @cached_property
    def _gate(self) -> Gate:
        from cvlint.fix.safety.gate import Gate

        return Gate(self._trace, self, self._neighbours())
