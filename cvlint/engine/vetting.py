"""Withholds a document's fixes until the safety gate has checked them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from cvlint.engine.filtering import run_rules
from cvlint.engine.registry import all_rules
from cvlint.engine.rule import Rule
from cvlint.engine.teaching import models_for
from cvlint.findings import Diagnostic, Fix, Level
from cvlint.source.stack import on_large_stack

if TYPE_CHECKING:
    from cvlint.data.evidence import Evidence
    from cvlint.domain.trace import Trace
    from cvlint.domain.uses import Uses
    from cvlint.engine.stages.stage import Stage
    from cvlint.fix.safety.gate import Gate, Verdict
    from cvlint.project.modules import Modules
    from cvlint.project.neighbours import Neighbours
    from cvlint.source.document import Document
    from cvlint.source.span import Edit, Span


class Vetting:
    def __init__(
        self,
        stage: Stage,
        selected: Sequence[Rule],
        modules: Modules,
        evidence_for: Callable[[Document], Evidence],
        neighbours: Callable[[], Neighbours],
    ) -> None:
        self._stage = stage
        self._trace = stage.trace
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
            kept = (each for each in built if not any(map(self._rewrites_taught_call, each.edits)))
            return tuple(each._replace(safe=each.safe and not is_assumed) for each in kept)

        self._drafts[diagnostic.code, diagnostic.span] = drafts
        return diagnostic._replace(fixes=partial(self._fixes, diagnostic))

    def _rewrites_taught_call(self, edit: Edit) -> bool:
        """A user's entry tells what a call does, and not which arguments it takes."""
        at, spans = edit.span, (site.span for site in self._trace.taught_calls)
        return any(
            (at.path, at.cell) == (span.path, span.cell)
            and at.start < span.end
            and span.start < at.end
            for span in spans
        )

    def drafts(self, diagnostic: Diagnostic) -> tuple[Fix, ...]:
        """The unchecked fixes. The gate may still mark them unsafe or withhold them."""
        return self._drafts.get((diagnostic.code, diagnostic.span), tuple)()

    def objection(self, diagnostic: Diagnostic) -> str:
        """Why a finding has no fix, where the gate withheld it."""
        verdict = self._verdicts.get((diagnostic.code, diagnostic.span))
        return verdict.objection if verdict else ""

    def are_safe_together(self, codes: Sequence[str], edits: Sequence[Edit]) -> bool:
        return on_large_stack(lambda: self._gate.hazard(codes, edits, safe=True)) is None

    def watch(self, document: Document) -> tuple[Trace, Uses]:
        from cvlint.domain.trace import Trace
        from cvlint.interpreter.recording import RecordingInterpreter

        trace = Trace(document, self._evidence_for(document), self._trace.max_fits)
        interpreter = RecordingInterpreter(trace, self._modules)
        interpreter.models = models_for(self._stage.config)
        interpreter.disk.earlier = self._stage.read_again
        return interpreter.run(), interpreter.record

    def mistakes(self, trace: Trace) -> Counter[tuple[str, Level]]:
        # A fix must not bring an error, even one whose rule is switched off.
        rules = [rule for rule in all_rules() if rule in self._selected or not rule.opt_in]
        found = [(rule.code, it.at, rule.level_of(it)) for rule, it in run_rules(rules, trace)]
        worst_last = sorted(found, key=lambda each: -list(Level).index(each[2]))
        levels = {(code, site): level for code, site, level in worst_last}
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
