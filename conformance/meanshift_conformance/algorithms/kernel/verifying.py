"""Judge the files of a kernel mean shift, for `meanshift-spec verify`."""

import numpy as np

from meanshift_reference.choices.profile import load_profile

from ...formats.verdicts import Comparison
from ...judging.comparing import ANOTHER_ORDER
from ...judging.operations import Question
from ...tools.verifying.submission import Submission
from .exact.numbers import Numbers
from .judge.fit import KernelFit
from .messages import PARAMETERS, KernelFitInput, KernelFitOutput

__all__ = ["ANOTHER_ORDER", "NUMBERING_CLAUSE", "OPTIONS", "judge"]

OPTIONS = PARAMETERS
NUMBERING_CLAUSE = "KS-RANK"


def judge(submission: Submission) -> list[Comparison]:
    options = {name: np.asarray(value).tolist() for name, value in submission.options.items()}
    given = KernelFitInput(X=submission.points.tolist(), **options)
    output = KernelFitOutput(centers=submission.centers.tolist(), labels=submission.labels.tolist())
    profile = load_profile(submission.profile)
    if submission.any_order:
        profile = profile.with_values("kernel", {"numbering": "any"})
    printed = submission.printed.max(axis=0, initial=0)
    numbers = Numbers(
        submission.precision,
        judging=True,
        blur=submission.blur,
        printed=printed,
        needs_end_points=False,
    )
    question = Question(given, [KernelFit.main_clause], profile, submission.precision)
    found = KernelFit().judge_afresh(question, output, numbers)
    return [one for one in found if one.verdict != "unsupported"]
