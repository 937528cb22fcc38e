"""What each evaluation will do: its folds, their rows, and the fits that they cost."""

from cvlint.plan.gathering import plans
from cvlint.plan.plan import Plan

__all__ = ["Plan", "plans"]
