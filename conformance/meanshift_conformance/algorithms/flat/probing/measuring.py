"""The measurements that both kinds of mean shift share."""

from functools import partial

from ...measuring import measure_mean_shift

measure = partial(measure_mean_shift, operation="mean_shift")
