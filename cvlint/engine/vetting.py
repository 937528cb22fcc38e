"""Withholds a document's fixes until the safety gate has checked them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from contextvars import Context
from functools import cached_property, partial
from typing import TYPE_CHECKING

from cvlint.engine.filtering import run_rules
from cvlint.engine.registry import all_rules
from cvlint.engine.rule import Rule
from cvlint.engine.teaching import models_for
from cvlint.findings import Diagnostic, Fix, Level, no_fixes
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
        # How each finding's fixes are built, and whether it rests on an assumption.
        self._builders: dict[tuple[str, Span], tuple[Callable[[], Iterable[Fix]], bool]] = {}
        self._drafts: dict[tuple[str, Span], tuple[Fix, ...]] = {}
        self._verdicts: dict[tuple[str, Span], Verdict] = {}

    def guarded(self, diagnostic: Diagnostic, is_assumed: bool) -> Diagnostic:
        """The diagnostic, with `fixes` that have passed the gate."""
        self._builders[diagnostic.code, diagnostic.span] = diagnostic.fixes, is_assumed
        return diagnostic._replace(fixes=partial(self._fixes, diagnostic))

    def drafts(self, diagnostic: Diagnostic) -> tuple[Fix, ...]:
        """The unchecked fixes. The gate may still mark them unsafe or withhold them."""
        key = diagnostic.code, diagnostic.span
        if key not in self._drafts:
            self._drafts[key] = self.drafts_avoiding(diagnostic, frozenset())
        return self._drafts[key]

    def drafts_avoiding(self, diagnostic: Diagnostic, names: Set[str]) -> tuple[Fix, ...]:
        """The same, with other names for any new variables."""
        build, is_assumed = self._builders.get((diagnostic.code, diagnostic.span), (no_fixes, True))

        def built() -> tuple[Fix, ...]:
            from cvlint.fix.editing.patch import RESERVED_NAMES
            from cvlint.fix.safety.gate import touches_taught_call

            if touches_taught_call(self._trace, [diagnostic, *diagnostic.evidence]):
                return ()
            RESERVED_NAMES.set(names)
            return tuple(each._replace(safe=each.safe and not is_assumed) for each in build())

        return () if build is no_fixes else on_large_stack(lambda: Context().run(built))

    def objection(self, diagnostic: Diagnostic) -> str:
        """Why a finding has no fix, where the gate withheld it."""
        verdict = self._verdicts.get((diagnostic.code, diagnostic.span))
        return verdict.objection if verdict else ""

    def pass_together(self, codes: Sequence[str], edits: Sequence[Edit], unsafe: bool) -> bool:
        hazard = on_large_stack(lambda: self._gate.hazard(codes, edits, safe=not unsafe))
        return hazard is None or (unsafe and not hazard.breaks)

    def watch(self, document: Document) -> tuple[Trace, Uses]:
        from cvlint.domain.trace import Trace
        from cvlint.interpreter.recording import RecordingInterpreter

        trace = Trace(document, self._evidence_for(document), self._trace.max_fits)
        interpreter = RecordingInterpreter(trace, self._modules)
        interpreter.models = models_for(self._stage.config)
        interpreter.disk.earlier = self._stage.read_again
        interpreter.run()
        # Its record is large, and must not wait in the interpreter's cycles for the collector.
        return trace, interpreter.take_record()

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
