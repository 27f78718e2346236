"""Judge one fit: by the plain climbs if they give the answer, and else by all that may happen."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import structs

from meanshift_reference.arrays import LARGEST_LENGTH, Points
from meanshift_reference.choices.flat import FlatChoices

from ....formats.verdicts import Comparison, verdict_of
from ....judging.comparing import ANOTHER_ORDER, CENTERS, COUNTS, LABELS, check_shapes
from ....judging.operations import Question
from ....judging.refusals import ERRORS, must_refuse
from ....judging.rounding import WIDEST_PASS, Arithmetic, Bounds, InconclusiveError, Length, norms
from ..messages import ESTIMATES, MeanShiftInput, MeanShiftOutput
from . import refusals
from .answers import compare_answer, compare_labels_alone
from .climbs import BranchingClimber, Climbs
from .estimate import BY_IDENTITY, compare_estimate, estimates, ranks
from .seeds import Seeds, possible_seeds
from .setting import Allowance, FitSetting, precision_of

MOST_ROWS_TO_DIAGNOSE = 1000
MOST_SEED_LISTS = 512
# A loss below this share of h squared is too slight to be taken for a cause on suspicion.
SUSPECT_LOSS = 1e-3


def judge_fit(
    question: Question[MeanShiftInput],
    output: MeanShiftOutput | None,
    allowance: Allowance | None = None,
) -> list[Comparison]:
    given, choices = question.input, question.profile.flat
    precision = precision_of(given, choices, question.precision)
    if clause := refusals.fit_refusal(given, choices):
        return [must_refuse(clause, output)]
    tables = [given.X, given.seeds, given.predict]
    if output is None and (excused := refusals.excuse(tables, given.bandwidth, precision)):
        return [excused]
    arithmetic = Arithmetic.of(precision, question.tier)
    try:
        points = arithmetic.table(given.X, given.dtype)
        if output is not None:
            check_shapes(given, output)
            has_enough = output.centers or choices.lone_row == "noise"
            if not (has_enough and (np.abs(output.centers) <= 2 * LARGEST_LENGTH).all()):
                summary = "a centre is not finite" if output.centers else "there is no centre"
                clause = "MS-EMPTY" if output.centers else "MS-NO-MODE"
                return [
                    Comparison(CENTERS, "fail", clause, summary, got={"centers": output.centers})
                ]
        fit = FitJudge(given, choices, points, output, allowance or Allowance())
        return fit.judge(arithmetic)
    except InconclusiveError as error:
        return [Comparison(CENTERS, "inconclusive", summary=error.summary, where=error.where)]


@dataclass
class FitJudge:
    given: MeanShiftInput
    choices: FlatChoices
    points: Points
    output: MeanShiftOutput | None
    allowance: Allowance
    plain: dict[Length, tuple[Seeds, Climbs]] = field(default_factory=dict)
    width: float = 0.0  # the widest bound that was used, as a share of the scale

    @property
    def is_large(self) -> bool:
        """Too large to climb again just for a finer account of a failure."""
        return len(self.points) > MOST_ROWS_TO_DIAGNOSE

    def judge(self, arithmetic: Arithmetic) -> list[Comparison]:
        found = self._judge_either_way(arithmetic)
        if verdict_of(found) != "pass" or self.width <= WIDEST_PASS:
            return found
        # The bounds are wide enough to hide a wrong answer, so it must do without most of them.
        narrow = replace(arithmetic, narrowing=WIDEST_PASS / self.width)
        with suppress(InconclusiveError):
            if verdict_of(replace(self, plain={})._judge_either_way(narrow)) == "pass":
                return found
        raise InconclusiveError(
            f"{arithmetic.precision} has too few digits to tell this answer from a wrong one",
            f"rounding may move a mean by {self.width:.2g} of h, or of the data's span",
        )

    def _judge_either_way(self, arithmetic: Arithmetic) -> list[Comparison]:
        try:
            return self._judge(arithmetic)
        except InconclusiveError:
            # Where the identity could give any answer, one that is right without it still is.
            if arithmetic.identity:
                found = self._judge(replace(arithmetic, identity=False))
                if verdict_of(found) == "pass":
                    return found
            raise

    def _judge(self, arithmetic: Arithmetic) -> list[Comparison]:
        found, h = self._bandwidth(arithmetic)
        if h is None:
            return found
        setting = self._setting(h, arithmetic)
        compared = self._compare(setting)
        if verdict_of(compared) == "fail":
            compared = self._blamed(setting, compared)
        sizes = self.plain[h][1].modes.size.max(initial=1, keepdims=True)
        e = float(norms(setting.bounds.column_errors(sizes))[0]) + h.error
        self.width = max(e / setting.scale, setting.bounds.identity_loss / (2 * h.value**2))
        return found + compared

    def _setting(self, h: Length, arithmetic: Arithmetic) -> FitSetting:
        return FitSetting.of(self.given, self.choices, self.points, h, arithmetic, self.allowance)

    def _bandwidth(self, arithmetic: Arithmetic) -> tuple[list[Comparison], Length | None]:
        """MS-AUTO: what there is to say of the estimate, and h unless that settles the verdict."""
        if self.given.bandwidth is not None:
            return [], arithmetic.length(self.given.bandwidth)
        bounds = Bounds.of(arithmetic, self.points, blur=self.allowance.blur)
        ks = ranks(len(self.points), None, self.choices, arithmetic)
        estimate, *others = estimates(bounds, [self.points], ks)
        used = self.output.bandwidth if self.output else None
        if used is None and any(other.value != estimate.value for other in others):
            raise InconclusiveError("the default quantile does not survive float32")
        if estimate.value == 0 and self.choices.zero_estimate == "used":
            return [self._without_a_window(used)], None
        if self.output is None and estimate.value <= estimate.error:
            return [Comparison(ERRORS, "pass")], None
        if estimate.value == 0 and (used == 0 or (used is None and estimate.error == 0)):
            return [must_refuse("MS-AUTO", self.output)], None
        if used is None:
            summary = "no `bandwidth` in the answer"
            return [Comparison(ESTIMATES, "unsupported", summary=summary)], estimate
        found = compare_estimate(used, bounds, [self.points], ks, "MS-AUTO")
        return [found], None if found.is_broken else Length(used)

    def _without_a_window(self, used: float | None) -> Comparison:
        """MS-AUTO with h = 0. Rounding may lose a cluster, so only the plain answer is judged."""
        if self.output and not used:
            centers, labels = np.array(self.output.centers), np.array(self.output.labels)
            is_each = set(labels.tolist()) == set(range(len(centers)))
            is_once = len(centers) == len(np.unique(self.points, axis=0))
            if is_each and is_once and (centers[labels] == self.points).all():
                return Comparison(CENTERS, "pass")
        raise InconclusiveError("the estimate is 0, so rounding decides what a window holds")

    def _compare(self, setting: FitSetting) -> list[Comparison]:
        if setting.h not in self.plain:
            seeds = possible_seeds(setting, branching=False)
            self.plain[setting.h] = (
                seeds,
                BranchingClimber(setting, branching=False).climb(seeds.starts),
            )
        seeds, climbs = self.plain[setting.h]
        found = list(compare_answer(setting, climbs, seeds.lists[0], self.output))
        if verdict_of(found) == "pass" or not (seeds.doubt or climbs.doubt):
            return found
        mislabelled = (
            compare_labels_alone(setting, self.output)
            if self.output and self.output.centers
            else []
        )
        if mislabelled and self.is_large and _broken_areas(found) == [LABELS]:
            return [found[0], *_unexpecting(mislabelled)]
        try:
            return self._compare_branches(setting)
        except InconclusiveError:
            if mislabelled:
                return _unexpecting(mislabelled)
            raise

    def _compare_branches(self, setting: FitSetting) -> list[Comparison]:
        if setting.choices.joins_early:
            seeds, climbs = self.plain[setting.h]
            summary = "an undecided step could change which climbs join"
            raise InconclusiveError(summary, seeds.doubt or climbs.doubt)
        seeds = possible_seeds(setting, branching=True)
        climbs = BranchingClimber(setting, branching=True).climb(seeds.starts)
        attempts = []
        for numbers in seeds.lists[:MOST_SEED_LISTS]:
            attempts.append(list(compare_answer(setting, climbs, numbers, self.output)))
            if verdict_of(attempts[-1]) == "pass":
                return attempts[-1]
        if len(seeds.lists) > MOST_SEED_LISTS:
            raise InconclusiveError("too many cells are undecided to follow them all", seeds.doubt)
        best = max(attempts, key=_merit)
        return best if len(attempts) == 1 else _unexpecting(best)

    def _blamed(self, setting: FitSetting, found: list[Comparison]) -> list[Comparison]:
        """The same failure, laid to the clause without which the answer would conform."""
        first = next(one for one in found if one.is_broken)
        if self._identity_explains(setting, first):
            summary = f"{first.summary}; {BY_IDENTITY}"
            return [structs.replace(first, clause="MS-RANGE", summary=summary)]
        if first.area not in (CENTERS, ERRORS) or len(found) > 1 or self.is_large:
            return found
        waivers = [
            ("MS-WINDOW", "it would conform if a row at exactly h could lie outside a window"),
            ("MS-LIMIT", "it would conform with one move more or fewer allowed"),
            ("MS-STOP", "it would conform if the seeds could stop elsewhere on their paths"),
        ]
        if setting.binned or (self.given.seeds and first.area == CENTERS):
            clause = "MS-BINS" if setting.binned else "MS-SEEDS"
            waivers.append((clause, "it would conform with other seeds"))
        for clause, reason in waivers:
            if self._conforms_without(replace(setting, waived=clause)):  # type: ignore[arg-type]
                return [structs.replace(first, clause=clause, summary=f"{first.summary}; {reason}")]
        return found

    def _conforms_without(self, setting: FitSetting) -> bool:
        try:
            return not self._compare_branches(setting)[0].is_broken
        except InconclusiveError:
            return False

    def _identity_explains(self, setting: FitSetting, failure: Comparison) -> bool:
        lossy = setting.bounds.with_identity()
        beyond_it = failure.summary == ANOTHER_ORDER or failure.area == COUNTS
        if setting.bounds.arithmetic.identity or beyond_it:
            return False
        labelled = self.output if failure.area == LABELS else None
        if labelled and compare_labels_alone(replace(setting, bounds=lossy), labelled):
            return False
        try:
            _, h = self._bandwidth(lossy.arithmetic)
            return (
                h is None or verdict_of(self._compare(self._setting(h, lossy.arithmetic))) == "pass"
            )
        except InconclusiveError:
            return lossy.identity_loss > SUSPECT_LOSS * setting.h.value**2


def _broken_areas(found: list[Comparison]) -> list[str]:
    return list(dict.fromkeys(one.area for one in found if one.is_broken))


def _merit(found: list[Comparison]) -> tuple[bool, bool, int]:
    """An attempt that is not refuted comes first, then one that got past the centres."""
    return verdict_of(found) != "fail", len(found) > 1, -len(_broken_areas(found))


def _unexpecting(found: list[Comparison]) -> list[Comparison]:
    """For a failure where another path might have led to other values."""
    return [structs.replace(one, expected=None) for one in found]
