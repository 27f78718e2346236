"""Judge the files of a flat mean shift, for `meanshift-spec verify`."""

import numpy as np

from meanshift_reference.choices.profile import load_profile

from ...formats.verdicts import Comparison
from ...judging.comparing import ANOTHER_ORDER
from ...judging.operations import Question
from ...tools.verifying.submission import Submission
from .messages import PARAMETERS, MeanShiftInput, MeanShiftOutput
from .rounding_aware import Allowance, judge_fit

__all__ = ["ANOTHER_ORDER", "NUMBERING_CLAUSE", "OPTIONS", "judge"]

OPTIONS = PARAMETERS
NUMBERING_CLAUSE = "MS-RANK"


def judge(submission: Submission) -> list[Comparison]:
    options = {name: np.asarray(value).tolist() for name, value in submission.options.items()}
    given = MeanShiftInput(X=submission.points.tolist(), **options)
    output = MeanShiftOutput(centers=submission.centers.tolist(), labels=submission.labels.tolist())
    question = Question(given, ["MS-MOVE"], load_profile(submission.profile), submission.precision)
    allowance = Allowance(submission.printed, submission.blur, submission.any_order)
    return judge_fit(question, output, allowance)
