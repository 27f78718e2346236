"""The inputs and outputs of the kernel family's four operations."""

from ...formats.messages import DataInput, FitInput, FitOutput, Message, Rows

DENSITY_PARAMETERS = ("kernel", "bandwidth", "adaptive", "cutoff", "max_neighbors", "standardize")
PARAMETERS = (*DENSITY_PARAMETERS, "max_iter", "tol", "labeling")


class KernelFitInput(FitInput, frozen=True, kw_only=True):
    """`rule` names a bandwidth rule, and never comes with `bandwidth`.

    `max_iter`, `tol` and `labeling` default to the profile's choices.
    """

    kernel: str = "gaussian"
    bandwidth: float | list[float] | None = None
    rule: str | None = None
    max_iter: int | None = None
    tol: float | None = None
    adaptive: bool = False
    cutoff: float | None = None
    max_neighbors: int | None = None
    standardize: bool = False
    labeling: str | None = None


class KernelFitOutput(FitOutput, frozen=True, kw_only=True):
    counts: list[int] | None = None
    end_points: Rows | None = None
    bandwidth: float | list[float] | None = None


class DensityInput(DataInput, frozen=True, kw_only=True):
    """The density of `X`, at the rows of `at`."""

    at: Rows
    bandwidth: float | list[float]
    kernel: str = "gaussian"
    adaptive: bool = False
    cutoff: float | None = None
    max_neighbors: int | None = None
    standardize: bool = False


class DensityOutput(Message, frozen=True, kw_only=True):
    """`moved` is where one move takes each row of `at`."""

    density: list[float] | None = None
    gradient: Rows | None = None
    moved: Rows | None = None


class SelectInput(DataInput, frozen=True, kw_only=True):
    rule: str = "gradient"
    kernel: str = "gaussian"


class SelectOutput(Message, frozen=True, kw_only=True):
    bandwidth: list[float]
    input_unchanged: bool | None = None


class HierarchyInput(DataInput, frozen=True, kw_only=True):
    bandwidths: list[float]
    kernel: str = "gaussian"
    standardize: bool = False


class Level(Message, frozen=True, kw_only=True):
    centers: Rows
    labels: list[int]


class HierarchyOutput(Message, frozen=True, kw_only=True):
    levels: list[Level]
