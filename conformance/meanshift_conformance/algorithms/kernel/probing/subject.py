"""A kernel mean shift under questioning, and what is known of it so far."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from meanshift_reference import KernelMeanShift
from meanshift_reference.choices.kernel import KernelChoices
from meanshift_reference.choices.profile import Profile
from meanshift_reference.choices.record import steps
from meanshift_reference.errors import InvalidInputError

from ....formats.cases import Json
from ....interface.record import Questioner
from ....judging.comparing import check_shapes
from ....judging.operations import MalformedAnswerError
from ...questioning import Subject, Unreadable, likeliest
from ..exact.numbers import Array
from ..judge.fit import KernelFit
from ..messages import KernelFitOutput

FIT = KernelFit()
NEAR = 0.02  # bandwidths: two centres that are one, whatever the stop test
Query = tuple[Sequence[Any], Json]  # rows, and the options that go with them


@dataclass(frozen=True)
class Seen:
    """An answer. `centers` are the first column's values, in bandwidths."""

    output: KernelFitOutput
    centers: Array

    def nearest(self, place: float) -> float:
        return float(self.centers[np.abs(self.centers - place).argmin()])


class KernelSubject(Subject[KernelChoices]):
    operation, record = FIT.name, KernelChoices

    def __init__(self, backend: Questioner) -> None:
        super().__init__(backend)
        # Rows with two mirrored tops, by the gap between the tops: those merged, and those not.
        self.merged: dict[float, list[float]] = {}
        self.parted: dict[float, list[float]] = {}
        self._seen: dict[bytes, Seen] = {}

    @property
    def sigma(self) -> float:
        return 1 / self.choices.sigmas

    @property
    def radius(self) -> float:
        """The Gaussian's merge radius."""
        return self.oracle({}).rules().merge_radius()

    @property
    def on_grid(self) -> bool:
        return self.choices.seeds == "grid"

    @property
    def order_shows(self) -> bool:
        """Whether equally high centres are in the order of their seeds, or in its reverse."""
        choices = self.choices
        are_equal = choices.centers == "summit" or not choices.accuracy
        if choices.numbering == "rank":
            return are_equal and self.found.get("ties") == "first_seed"
        return choices.numbering != "any"

    @property
    def far(self) -> int:
        """A distance across which no kernel pulls, and which is a whole number of grid cells."""
        return 2 * math.ceil(6 * max(self.sigma, 1))

    @property
    def u(self) -> float:
        return float(np.finfo(self.backend.precision_of(FIT.name)).eps) / 2

    def offers(self, *options: str) -> bool:
        are_taken = all(self.found.get(f"takes_{option}", True) for option in options)
        return are_taken and super().offers(*options)

    def note(self, **read: Any) -> None:
        if not all(steps(KernelChoices)[name].allows(value) for name, value in read.items()):
            raise Unreadable
        self.found |= read

    def ask(self, rows: Sequence[Any], h: float = 1, **options: Any) -> Seen:
        """`rows` are in bandwidths: numbers for one column, or else lists."""
        table = np.array(rows, float).reshape(len(rows), -1) * h
        given: Json = {"X": table.tolist(), "bandwidth": h} | options
        key = msgspec.json.encode(given)
        if key not in self._seen:
            try:
                output = FIT.read_output(self.backend.ask(FIT.name, **given) or {})
                check_shapes(FIT.read_input(given), output)
            except MalformedAnswerError:
                raise Unreadable from None
            if not output.centers or not np.isfinite(output.centers).all():
                raise Unreadable
            self._seen[key] = Seen(output, np.array(output.centers)[:, 0] / h)
        return self._seen[key]

    def oracle(self, options: Json, **values: Any) -> KernelMeanShift:
        """With the choices that were read so far, and these."""
        profile = Profile(kernel=replace(self.choices, **values))
        return KernelMeanShift(bandwidth=1.0, profile=profile, **options)

    def paths(self, rows: Sequence[float], seeds: int | None, most: int, **options: Any) -> Array:
        """Where the first seeds stand after each move, with the stop test that was read."""
        oracle = self.oracle(options, max_iter=most)
        rules, frame, points = oracle.prepare(np.array(rows)[:, None], 1.0)
        places = [rules.seeds(points, points)[:seeds]]
        for step in rules.steps(points, places[0]):
            places.append(places[-1].copy())
            places[-1][step.seeds] = step.ends
        return frame.outward(np.array(places))[:, :, 0]

    def pick(self, **queries: Iterable[Query]) -> None:
        """Ask about each choice until the oracle answers as the backend does with only one option.

        An answer that no option gives rules none out. If several are left, and the standard one
        is not among them, the first is noted.
        """
        known, left = steps(KernelChoices), self.mixes(queries)
        for name, each in queries.items():
            for query in each:
                if len({mix[name] for mix in left}) == 1:
                    break
                left = likeliest(left, partial(self._likeness, query))
            for one in queries:  # as later questions may depend on it
                fitting = {mix[one] for mix in left}
                if len(fitting) == 1 or known[one].standard not in fitting:
                    self.found[one] = left[0][one]

    def _likeness(self, query: Query, values: Json) -> int:
        """1 if the oracle has the backend's clusters, and 2 if it also has its very climbs."""
        (rows, options), choices = query, self.choices
        try:
            theirs = self.ask(rows, **options).output
        except Unreadable:
            return 0
        oracle = self.oracle({k: v for k, v in options.items() if k != "predict"}, **values)
        with warnings.catch_warnings(action="ignore"):
            try:
                oracle.fit(np.reshape(rows, (len(rows), -1)))
            except InvalidInputError:  # no start of the grid has a row in reach
                return 0
            predicted = oracle.predict(options["predict"]).tolist() if theirs.predicted else []
        if len(oracle.cluster_centers_) != len(theirs.centers):
            return 0
        apart = np.abs(np.array(theirs.centers)[:, None] - oracle.cluster_centers_).max(axis=2)
        numbers, miss = apart.argmin(axis=1).tolist(), apart.min(axis=1).max()
        labels = [*theirs.labels, *(theirs.predicted or [])]
        is_alike = [dict(enumerate(numbers)).get(one, one) for one in labels] == [
            *oracle.labels_,
            *predicted,
        ]
        if self.order_shows:
            is_alike &= numbers == sorted(numbers)
        if not is_alike or miss > NEAR:
            return 0
        if "tolerance" not in self.found or theirs.n_iter not in (None, oracle.n_iter_):
            return 1
        return 2 if choices.centers == "summit" or miss < 1e4 * self.u else 1
