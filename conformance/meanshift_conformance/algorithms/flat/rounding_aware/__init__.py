"""The rounding-aware judge: it needs no expected value, and follows docs/spec/rounding.md."""

from .estimate import judge_estimate
from .fit import judge_fit
from .setting import Allowance

__all__ = ["Allowance", "judge_estimate", "judge_fit"]
