"""Judge the density, its gradient and a single move."""

from collections.abc import Iterator

from meanshift_reference import RefusalError

from ....formats.verdicts import Comparison
from ....judging.comparing import compare_array
from ....judging.operations import MalformedAnswerError, Question
from ....judging.refusals import must_answer, must_refuse
from ....registry.profiles import legacy_name
from ..messages import DensityInput, DensityOutput
from ..rounding_aware.density import expected_density
from ..rounding_aware.expecting import Expected
from .comparing import own_clause, unless_in_doubt
from .operation import KernelOperation

DENSITIES = "densities"
CLAUSES = {"density": "KS-DENSITY", "gradient": "KS-GRADIENT", "moved": "KS-MOVE"}


class KernelDensity(KernelOperation[DensityInput, DensityOutput]):
    name = "kernel_density"
    input_type = DensityInput
    output_type = DensityOutput
    area = DENSITIES
    main_clause = "KS-DENSITY"

    def compare(
        self, question: Question[DensityInput], output: DensityOutput
    ) -> Iterator[Comparison]:
        return _compare(question, Expected(question.expected, question.tolerance), output)

    def judge_by_oracle(
        self, question: Question[DensityInput], output: DensityOutput | None
    ) -> Iterator[Comparison]:
        try:
            expected = expected_density(question)
        except RefusalError as error:
            yield must_refuse("KS-INPUT", output, error)
            return
        if output:
            yield from _compare(question, expected, output)
        else:  # a library may fit before it gives a density, and an `accord` fit can have no mode
            doubts = (
                ["the fit may have no mode"]
                if legacy_name("kernel", question.profile) == "accord"
                else []
            )
            yield from unless_in_doubt(doubts, [must_answer("KS-INPUT")])


def _compare(
    question: Question[DensityInput], expected: Expected, output: DensityOutput
) -> Iterator[Comparison]:
    if all(getattr(output, name) is None for name in CLAUSES):
        raise MalformedAnswerError("it needs one of `density`, `gradient` and `moved`")
    for name, wanted in expected.output.items():
        clause, bound = own_clause(question, CLAUSES[name]), expected.tolerance[name]
        found = compare_array(DENSITIES, clause, name, getattr(output, name), wanted, bound)
        # The density has no jump at the edge of a window or of the cap.
        yield from unless_in_doubt([] if name == "density" else expected.doubts, [found])
