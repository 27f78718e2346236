"""Hold one answer to the modes that one list of seeds can reach."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from meanshift_reference.arrays import Indices, Points

from ....formats.verdicts import Comparison
from ....judging.comparing import ANOTHER_ORDER, CENTERS, ITERATIONS, compare_counts, compare_value
from ....judging.refusals import ERRORS, must_answer, must_refuse
from ....judging.rounding import Bounds, InconclusiveError, norms
from ..messages import MeanShiftOutput
from .centers import Kept, WrongCentersError, kept_modes, misplaced, only_centers
from .climbs import NO_MODE, Climbs
from .labels import Fates, Labeller
from .ranking import Modes, Reach
from .setting import FitSetting

COARSEST_PRINTING = 1 / 16  # as a share of the scale


def compare_answer(
    setting: FitSetting, climbs: Climbs, seeds: Indices, output: MeanShiftOutput | None
) -> Iterator[Comparison]:
    climbs = climbs.select(np.isin(climbs.seed, seeds))
    may_refuse = np.isin(seeds, climbs.seed[climbs.mode == NO_MODE]).all()
    drops = setting.choices.at_limit == "dropped" and climbs.most.any()
    from_corners = setting.binned and setting.choices.bin_seed == "corner" and len(seeds)
    if may_refuse and (drops or from_corners):
        raise InconclusiveError("the profile may lose every mode, which leaves the answer open")
    is_empty = output is not None and not output.centers
    if is_empty or (setting.has_lone_noise and (climbs.mode == NO_MODE).all()):
        yield _compare_only_noise(output, bool(may_refuse and setting.has_lone_noise))
        return
    may_refuse &= not setting.has_lone_noise
    if output is None:
        clause = "MS-INPUT" if setting.from_rows else "MS-NO-MODE"
        yield Comparison(ERRORS, "pass") if may_refuse else must_answer(clause)
        return
    if (climbs.mode == NO_MODE).all():
        yield must_refuse("MS-NO-MODE", output)
        return
    reach = Reach.of(setting, climbs, seeds)

    def wrong_centers(clause: str, summary: str, where: str) -> Comparison:
        only = only_centers(setting, reach)
        expected = None if only is None else {"centers": only.tolist()}
        got = {"centers": output.centers}
        return Comparison(CENTERS, "fail", clause, summary, expected, got, where)

    try:
        kept = kept_modes(setting, reach, np.array(output.centers))
    except WrongCentersError as error:
        yield wrong_centers(error.clause, error.summary, error.where)
        return
    late = None if setting.any_order else misplaced(kept, setting.choices)
    if late is None:
        yield _compare_digits(setting, kept, np.array(output.centers))
    else:
        where = f"centre {late} outranks centre {late - 1}"
        yield wrong_centers("MS-RANK", ANOTHER_ORDER, where)
    # Under another numbering a tie rightly goes another way: that breaks only the ranking.
    ordered = late is None and not setting.any_order and setting.choices.label_ties == "lowest"
    yield from _compare_labels(setting, kept, output, ordered, _fates(setting, climbs, seeds))
    yield _compare_iterations(setting, climbs, output.n_iter)


def compare_labels_alone(setting: FitSetting, output: MeanShiftOutput) -> list[Comparison]:
    """What is wrong with the labels for the answer's own centres, whatever the climbs did."""
    if setting.labels_by_climb or setting.has_lone_noise:
        return []
    centers = np.array(output.centers)
    sizes = np.full(len(centers), len(setting.points))
    error = 2 * setting.bounds.column_errors(sizes) + setting.allowance.printed
    kept = Kept(np.arange(len(centers)), Modes(centers, sizes, error, sizes, sizes))
    return [one for one in _compare_labels(setting, kept, output, ordered=False) if one.is_broken]


def _compare_only_noise(output: MeanShiftOutput | None, may_be_lone: bool) -> Comparison:
    """MS-SEEDS: there is no centre just when every row is lone, and then every label is -1."""
    if output is None:
        return must_answer("MS-SEEDS")
    got = {"centers": output.centers, "labels": output.labels}
    if not may_be_lone:
        return Comparison(CENTERS, "fail", "MS-NO-MODE", "there is no centre", got=got)
    if output.centers or set(output.labels + (output.predicted or [])) != {-1}:
        return Comparison(CENTERS, "fail", "MS-SEEDS", "a lone row is not noise", got=got)
    return Comparison(CENTERS, "pass")


def _fates(setting: FitSetting, climbs: Climbs, seeds: Indices) -> Fates | None:
    """Only where a row's label hangs on its own climb."""
    if not (setting.labels_by_climb or setting.has_lone_noise):
        return None
    ended = climbs.select(climbs.mode != NO_MODE)
    ended = ended.select(np.argsort(ended.seed, kind="stable"))
    first, last = ended.seed.searchsorted(seeds), ended.seed.searchsorted(seeds, "right")
    row = np.arange(len(seeds)).repeat(last - first)
    entries = np.arange(len(row)) + (last - np.cumsum(last - first))[row]
    dropped, lone = (
        np.isin(seeds, climbs.seed[(climbs.mode == NO_MODE) & moved])
        for moved in (climbs.most > 0, climbs.most == 0)
    )
    return Fates(setting, row, ended.modes[ended.mode[entries]], dropped, lone)


def _compare_digits(setting: FitSetting, kept: Kept, centers: Points) -> Comparison:
    """Centres that were rounded to a good part of h pass only if they needed no rounding."""
    printed = norms(np.broadcast_to(setting.allowance.printed, centers.shape)).max()
    gaps = np.abs(centers[kept.center] - kept.modes.at)
    unrounded = (gaps <= setting.bounds.column_errors(kept.modes.size)).all(axis=1)
    if printed <= COARSEST_PRINTING * setting.scale or np.bincount(kept.center, unrounded).all():
        return Comparison(CENTERS, "pass")
    where = f"printing may have moved one by {printed:.2g}, and h is {setting.h.value:.3g}"
    return Comparison(CENTERS, "inconclusive", None, "the centres have too few digits", where=where)


def _compare_labels(
    setting: FitSetting,
    kept: Kept,
    output: MeanShiftOutput,
    ordered: bool,
    fates: Fates | None = None,
) -> Iterator[Comparison]:
    given, bounds = setting.given, setting.bounds
    noise = None if given.cluster_all else setting.h
    labels = Labeller(setting.points, bounds, noise, ordered, fates=fates).judge(
        kept, output.labels
    )
    yield labels
    if given.predict is not None and output.predicted is not None:
        rows = bounds.arithmetic.table(given.predict, given.dtype)
        # A far row to predict rounds its own distances, but no centre.
        wider = Bounds.of(bounds.arithmetic, setting.points, rows)
        bounds = replace(wider, magnitudes=bounds.magnitudes)
        noise = noise if setting.choices.predicts_noise else None
        # An implementation may keep the digits of a new row, and so see no tie where this has one.
        ordered &= np.array_equal(rows, np.array(given.predict).astype(given.dtype or float))
        yield Labeller(rows, bounds, noise, ordered, "predicted").judge(kept, output.predicted)
    if labels.verdict == "pass":
        yield compare_counts("MS-COUNTS", output, output.counts)


def _compare_iterations(setting: FitSetting, climbs: Climbs, got: int | None) -> Comparison:
    uncounted = int(not setting.choices.counts_last_move)
    least, ranges = climbs.moves()
    if got is not None and any(low <= got + uncounted <= high for low, high in ranges):
        return Comparison(ITERATIONS, "pass")
    most = max(high for _, high in ranges)
    if got is None or least == most:
        return compare_value(ITERATIONS, "MS-ITERATIONS", "n_iter", got, least - uncounted)
    where = f"rounding allows some counts from {least - uncounted} to {most - uncounted}"
    return Comparison(
        ITERATIONS, "fail", "MS-ITERATIONS", "n_iter differs", None, {"n_iter": got}, where
    )
