"""Judge the files of a kernel mean shift, for `meanshift-spec verify`."""

from collections.abc import Iterator

import numpy as np

from meanshift_reference.choices.profile import load_profile

from ...formats.verdicts import Comparison, verdict_of
from ...judging.comparing import ANOTHER_ORDER
from ...judging.operations import Question
from ...tools.verifying.submission import Submission
from .exact.numbers import Numbers
from .exact.solve import Solution
from .judge.certain import certain_faults
from .judge.fit import KernelFit
from .messages import PARAMETERS, KernelFitInput, KernelFitOutput

__all__ = ["ANOTHER_ORDER", "NUMBERING_CLAUSE", "OPTIONS", "judge"]

OPTIONS = PARAMETERS
NUMBERING_CLAUSE = "KS-RANK"


class SubmittedFit(KernelFit):
    """Real data often has some decision in doubt, which must not hide a plain fault."""

    def against(
        self,
        question: Question[KernelFitInput],
        right: Solution,
        output: KernelFitOutput,
        doubts: list[str],
    ) -> Iterator[Comparison]:
        found = list(super().against(question, right, output, doubts))
        is_open = verdict_of([*self.properties(question, output), *found]) == "inconclusive"
        if is_open and right.clustering:
            yield from certain_faults(right.clustering, question.input, output)
        yield from found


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
    found = SubmittedFit().judge_afresh(question, output, numbers)
    return [one for one in found if one.verdict != "unsupported"]
