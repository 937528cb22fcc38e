"""A plan as plain data, for JSON."""

from __future__ import annotations

from cvlint.plan.fit_counts import Term, total
from cvlint.plan.fold_sizes import Division
from cvlint.plan.folds import Folds
from cvlint.plan.plan import Plan


def record(plan: Plan) -> dict[str, object]:
    scored = plan.scored_terms
    return {
        "title": plan.title,
        "models": None if any(term.is_bound for term in scored) else total(scored),
        "fits": plan.fits,
        "most_fits": total(plan.terms),
        "terms": [_term(term) for term in plan.terms],
        "uncounted": plan.uncounted,
        "splits": [{"depth": depth, **_split(folds)} for depth, folds in plan.levels],
    }


def _term(term: Term) -> dict[str, object]:
    factors = [
        {"count": factor.number, "of": f"{factor.noun} {factor.detail}".rstrip()}
        for factor in term.factors
    ]
    return {"fits": term.fits, "is_upper_bound": term.is_bound, "factors": factors}


def _split(folds: Folds) -> dict[str, object]:
    splitter, classes = folds.splitter, folds.classes
    return {
        "splitter": folds.name,
        "folds": folds.count,
        "repeats": splitter.n_repeats,
        "shuffled": splitter.shuffle,
        "rows": _division(folds.rows),
        "rare_label": classes.labels[-1] if classes and classes.labels else None,
        "rare_rows": _division(folds.rare),
        "groups": _division(folds.groups if splitter.grouped else None),
    }


def _division(division: Division | None) -> dict[str, object] | None:
    if division is None:
        return None
    return {
        name: {"min": least, "max": most, "mean": None if mean is None else round(mean, 3)}
        for name, (least, most, mean) in zip(("all", "train", "test"), division, strict=True)
    }
