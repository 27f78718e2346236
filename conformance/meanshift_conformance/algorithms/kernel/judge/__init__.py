"""The kernel family's operations, and what their fixtures carry.

A fixture's `expect.output` and each precision's `expect.tolerance` have these keys. A tolerance is
an absolute bound in the data's units: a number, or a list that NumPy can broadcast over the
output, such as one bound for each column. docs/spec/kernels.md, "How far an answer may stray",
gives the bounds. A precision that has no tolerance is worked out afresh, in `operation`.

`kernel_mean_shift`
    output     `centers` in their order and `labels`; `predicted` if the input has `predict`;
               `bandwidth`, one for each column, if the input has none. Optional: `n_iter`, and
               (if rows climb to the end) `end_points`; give them only where every stop is decided.
    tolerance  `centers`; and `bandwidth` and `end_points` when those are in the output.
    `counts` is checked against the answer's own labels, so no fixture carries it.

`kernel_density`
    output     any of `density` (one for each row of `at`), `gradient` and `moved` (tables).
    tolerance  the same keys.

`select_bandwidth` (always by the `standard` rules)
    output     `bandwidth`, one for each column.
    tolerance  `bandwidth`.

`mode_hierarchy` (always by the `standard` rules)
    output     `levels`: for each bandwidth, an object with `centers` and the rows' `labels`.
    tolerance  `centers`, which serves every level.

Wrong centres and values are blamed on the fixture's first clause that is not about labels.
"""

from .bandwidth import SelectBandwidth
from .density import KernelDensity
from .fit import KernelFit, ModeHierarchy

OPERATIONS = (KernelFit(), KernelDensity(), SelectBandwidth(), ModeHierarchy())
