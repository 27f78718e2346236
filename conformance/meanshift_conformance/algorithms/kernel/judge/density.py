"""Judge the density, its gradient and a single move."""

from collections.abc import Iterator

from ....formats.verdicts import Comparison
from ....judging.comparing import compare_array
from ....judging.operations import MalformedAnswerError, Question
from ..exact.solve import Solution
from ..messages import DensityInput, DensityOutput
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

    def excuses(self, question: Question[DensityInput], doubts: list[str]) -> list[str]:
        """A library may fit before it gives a density, and grid starts can give no mode."""
        return ["the fit may have no mode"] if question.profile.kernel.seeds == "grid" else []

    def against(
        self,
        question: Question[DensityInput],
        right: Solution,
        output: DensityOutput,
        doubts: list[str],
    ) -> Iterator[Comparison]:
        if all(getattr(output, name) is None for name in CLAUSES):
            raise MalformedAnswerError("it needs one of `density`, `gradient` and `moved`")
        for name, wanted in right.output.items():
            clause, bound = own_clause(question, CLAUSES[name]), right.tolerance[name]
            found = compare_array(DENSITIES, clause, name, getattr(output, name), wanted, bound)
            # The density has no jump at the edge of a window or of the cap.
            yield from unless_in_doubt([] if name == "density" else doubts, [found])
