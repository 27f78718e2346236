"""A whole run of `compare`: search for inputs on which two backends differ, and shrink them."""

import random
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from msgspec import structs

from ...baselines import statistics
from ...baselines.holding import Holder, told_apart
from ...baselines.sketches import output_of
from ...baselines.spread import case_of, generated_cases, is_a
from ...formats.cases import Case, Json
from ...formats.protocol import Answer
from ...judging.operations import operations
from ...judging.sameness import OUTCOME, Difference, difference, outcome
from ...properties import inputs
from ...registry.algorithms import ALGORITHMS
from ...running.laws import by_laws, causes_of
from ...running.runner import Runner
from ...running.shrinking import shrunk, without_idle_options
from ..fuzzing import drawn
from . import explaining
from .recording import QUICK

SEEDS = "the same seed gives another start"
ASIDE = ("n_iter", "inertia", "counts", "predicted", "input_unchanged", "sample")
GROUPING = ("centers", "labels")
CLUSTERS, ENDLESS = "clusters", "far more passes"
DRAWN = "no init"  # counts as an option, since a difference may lie in the start alone
SEEDS_TRIED = 8
LIMITS = [2**power for power in range(10)]
MOST_SHRUNK = 8  # causes of one operation


@dataclass(frozen=True)
class Cause:
    """What differs, the options that it needs, and the laws that each side breaks there."""

    operation: str
    part: str
    options: frozenset[str] = frozenset()
    laws: tuple[str, str] = ("", "")

    def covers(self, other: "Cause") -> bool:
        """An option may only bring out a difference that also shows without it."""
        is_alike = (self.operation, self.part, self.laws) == (
            other.operation,
            other.part,
            other.laws,
        )
        return is_alike and self.options <= other.options

    def may_replace(self, other: "Cause") -> bool:
        """The laws say nothing of some inputs, such as far ones, and may of a plainer one."""
        return self.covers(other if any(other.laws) else replace(other, laws=self.laws))


@dataclass
class Witness:
    """`laws` says, for each side, which law its answer breaks."""

    case: Case
    found: Difference
    answers: tuple[Answer, Answer]
    laws: tuple[str, str] = ("", "")
    cause: Cause = field(default_factory=lambda: Cause("", ""))
    count: int = 1


@dataclass
class Comparer:
    """With `any_seed`, the two need not make the same use of a seed.

    Only two answers that are `sought` count as a difference.
    """

    runners: tuple[Runner, Runner]
    any_seed: bool = False
    size: int | None = None  # the most rows; without it, as many as both answer quickly
    sought: Callable[[Answer, Answer], bool] = field(default=lambda *_: True)

    witnesses: list[Witness] = field(default_factory=list)
    tried: int = 0
    same: Counter[str] = field(default_factory=Counter)  # inputs on which they agree, by operation
    answered: dict[str, bool] = field(default_factory=dict)  # whether both gave one same answer
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.old, self.new = (Holder(by_laws(runner)) for runner in self.runners)
        self.sides = self.old, self.new

    def shared(self, algorithms: Sequence[str]) -> dict[str, list[str]]:
        """The operations that both offer, each with the options that both take."""
        old, new = (runner.backend.start().operations for runner in self.runners)
        return {
            name: [
                key for key in operations()[name].options if key in old[name] and key in new[name]
            ]
            for name in old
            if name in new and operations()[name].algorithm in algorithms
        }

    def unshared(self, algorithms: Sequence[str]) -> Iterator[str]:
        old, new = (runner.backend.start().operations for runner in self.runners)
        for side, own, other in ("OLD", old, new), ("NEW", new, old):
            for name in (name for name in own if operations()[name].algorithm in algorithms):
                if name not in other:
                    yield f"Only {side} offers {name}, so that was not compared."
                elif more := [key for key in own[name] if key not in other[name]]:
                    yield f"Only {side} takes {', '.join(more)} in {name}, so none was sent."

    def prepare(self, operation: str, shows_seeds: bool = True) -> None:
        """Find out the precision, whether chance plays a part, and whether seeds agree."""
        self.answered[operation] = False
        precisions = {side.precision_of(operation) for side in self.sides}
        samples = [case for case in generated_cases(operation) if is_a("sample", case)]
        for side in self.sides:
            side.precisions[operation] = min(precisions)
            side.look_for_chance(operation)
        takes_seeds = [
            "random_state" in r.backend.start().operations[operation] for r in self.runners
        ]
        if operation == "kmeans" and any(takes_seeds):
            is_free = self.any_seed or not all(takes_seeds)
            if is_free or (shows_seeds and self._seeds_differ(samples[-1])):
                for side in self.sides:
                    side.any_seed = True
                    side.by_chance.add(operation)

    def search(self, operation: str, options: list[str], examples: int, seed: int) -> None:
        """The inputs of a baseline, and then as many drawn ones, which are full of ties."""
        is_slow = False
        for case in generated_cases(operation):
            is_too_large = len(case.input["X"]) > self.size if self.size else is_slow
            if not (is_too_large and is_a("large", case)):
                started = time.monotonic()
                self.try_input(case)
                is_slow = is_a("large", case) and time.monotonic() - started > 2 * QUICK
        precision, numbers = self.old.precision_of(operation), count()
        options = [name for name in options if name != "stream"]
        for given in drawn(inputs(operation, options, precision=precision), examples, seed):
            self.try_input(case_of(operation, given, f"drawn/{operation}/{next(numbers)}"))

    def on_data(self, operation: str, options: list[str], given: Json) -> None:
        """Where the two part on the user's data: in which move or pass, and on which few rows."""
        if operation == "kmeans" and "init" in options:
            rows = list(dict.fromkeys(map(tuple, given["X"])))
            starts = random.Random(0).sample(rows, min(len(rows), given["n_clusters"]))
            if len(starts) == given["n_clusters"]:
                self._on_data(case_of(operation, given | {"init": [*map(list, starts)]}, "data"))
        self._on_data(case_of(operation, given, f"generated/{operation}/sample-data"))

    def try_input(self, case: Case) -> Witness | None:
        """The witness, as it was before it was shrunk."""
        if any(runner.lacks(case) for runner in self.runners):
            return None
        case = case if self.old.any_seed else self.old.question(case)
        agreed = self.same.total()
        witness = self._differ(case, is_counted=True)
        if not witness and agreed == self.same.total():
            witness = self._differ_in_samples(case)
        if witness:
            self._add(replace(witness))
        self.tried += 1
        return witness

    def untold(self) -> str:
        """Why finding no difference says nothing, if it does not."""
        blank = [name for name, is_answered in self.answered.items() if not is_answered]
        main = {one.operations()[0].name for one in ALGORITHMS.values()}
        if len(blank) == len(self.answered) or main & {*blank}:
            return f"no answer of {' or '.join(blank)} could be held against the other's."
        return ""

    def _on_data(self, case: Case) -> None:
        if not (witness := self.try_input(case)):
            return
        start = " from the same given centres" if "init" in case.input else ""
        self.notes.append(f"On the whole table{start}, {witness.found}.")
        if witness.cause.part != CLUSTERS or "max_iter" not in self._one_pass(case):
            return

        def differ_within(limit: int) -> bool:
            given = witness.case.input | {"max_iter": limit}
            found = self._differ(structs.replace(case, input=given))
            return found is not None and found.cause.part == CLUSTERS

        if last := next((limit for limit in LIMITS if differ_within(limit)), None):
            first = bisect_left(range(last), True, last // 2 + 1, key=differ_within)
            since = f"agree with max_iter = {first - 1}, and " if first > 1 else ""
            self.notes.append(f"There they {since}differ with max_iter = {first}.")

    def changed_steps(self) -> Iterator[str]:
        """A broken law, or a wrong count of passes, can mislead the probes."""
        causes = [(operations()[w.case.operation].algorithm, w.cause) for w in self.witnesses]
        misled = {name for name, cause in causes if any(cause.laws)}
        stepped = (name for name, cause in causes if cause.part not in ("n_iter", ENDLESS, "seeds"))
        for name in dict.fromkeys(name for name in stepped if name not in misled):
            old, new = (explaining.choices(name, runner) for runner in self.runners)
            yield from explaining.changed_steps(name, old, new)

    def _seeds_differ(self, case: Case) -> bool:
        """If they do, that is one difference, and each later fit gets a new seed."""
        case = structs.replace(case, input=case.input | self._one_pass(case))
        found: list[Witness] = []
        for seed in range(SEEDS_TRIED):
            seeded = structs.replace(case, input=case.input | {"random_state": seed})
            found += filter(None, [self._differ(seeded)])
        if 2 * len(found) < SEEDS_TRIED or self._differ_from_one_start(case):
            return False
        small = self._shrunk(found[0], lambda other: other.found.output in GROUPING)
        small.found, small.cause = Difference("seeds", SEEDS), Cause(case.operation, "seeds")
        self.witnesses.append(small)
        return True

    def _one_pass(self, case: Case) -> Json:
        shared = self.shared([operations()[case.operation].algorithm])[case.operation]
        return {name: 1 for name in ("n_init", "max_iter") if name in shared}

    def _differ_from_one_start(self, case: Case) -> bool:
        """Then the seeds are not to blame."""
        given = {key: value for key, value in case.input.items() if key != "n_init"}
        started = structs.replace(case, input=given | {"init": given["X"][: given["n_clusters"]]})
        if any(runner.lacks(started) for runner in self.runners):
            return False
        witness = self._differ(started)
        return witness is not None and witness.found.output in GROUPING

    def _differ(self, case: Case, is_counted: bool = False) -> Witness | None:
        """One side's answer must be steady, and no nudge may bring the other side to it."""
        trials = [side.runner.run(side.seeded(case)) for side in self.sides]
        old, new = answers = trials[0].answers[-1], trials[1].answers[-1]
        if "declines" in map(outcome, answers) or not self.sought(old, new):
            return None
        first = difference(case.input, old, new, self.old.precision_of(case.operation))
        if not first and is_counted:
            self.same[case.operation] += 1
            self.answered[case.operation] |= bool(old.output)
        if not (first and (found := told_apart(case, self.old, self.new, old, new))):
            return None
        old_law, new_law = (", ".join(causes_of(trial.result)) for trial in trials)
        if old_law == new_law:  # then that is not what they differ in
            old_law = new_law = ""
        old_text, new_text = (explaining.law_broken(trial.result) for trial in trials)
        part = CLUSTERS if old_law or new_law else _part(first, found, answers)
        plain = ("bandwidth", "n_clusters", "init", "random_state")
        options = {*case.input} & {*operations()[case.operation].options} - {*plain}
        if case.operation == "kmeans" and "init" not in case.input:
            options.add(DRAWN)
        cause = Cause(case.operation, part, frozenset(options), (old_law, new_law))
        if part == ENDLESS:
            counts = " against ".join(str(count) for count in _passes(answers))
            found = Difference(
                "n_iter", "one makes over ten times as many passes as the other", counts
            )
        found = first if part == CLUSTERS else found
        return Witness(case, found, answers, (old_text, new_text), cause)

    def _differ_in_samples(self, case: Case) -> Witness | None:
        if not is_a("sample", case) or not any(case.operation in s.by_chance for s in self.sides):
            return None
        old, new = (side.sample(case) for side in self.sides)
        if not (found := statistics.shift(old, new)):
            self.same[case.operation] += 1
            self.answered[case.operation] |= "cost" in old
            return None
        options = frozenset(case.input.keys() & {"sample_weight"})
        answers = self.old.typical(case), self.new.typical(case)
        return Witness(case, found, answers, cause=Cause(case.operation, "sample", options))

    def _add(self, witness: Witness) -> None:
        """Only the first of each cause is shrunk."""
        if self._joins(witness):
            return
        if witness.cause.part != "sample":
            witness = self._without_idle_options(witness)
            if self._joins(witness):
                return
            own = sum(one.case.operation == witness.case.operation for one in self.witnesses)
            if own < MOST_SHRUNK:
                cause = witness.cause
                witness = self._shrunk(witness, lambda other: other.cause.may_replace(cause))
                witness = self._without_idle_options(witness)
        if not self._joins(witness):
            covered = [one for one in self.witnesses if witness.cause.covers(one.cause)]
            witness.count += sum(one.count for one in covered)
            self.witnesses = [*(one for one in self.witnesses if one not in covered), witness]

    def _joins(self, witness: Witness) -> bool:
        home = next((one for one in self.witnesses if one.cause.covers(witness.cause)), None)
        if home:
            home.count += witness.count
        return home is not None

    def _without_idle_options(self, witness: Witness) -> Witness:
        options, last = operations()[witness.case.operation].options, [witness]
        holds = self._test(last, lambda other: other.cause.covers(witness.cause))
        without_idle_options(witness.case.input, options, holds)
        return last[0]

    def _shrunk(self, witness: Witness, is_alike: Callable[[Witness], bool]) -> Witness:
        last = [witness]
        if not is_a("tie", witness.case):  # these are small, and a smaller one may not be exact
            shrunk(witness.case.input, self._test(last, is_alike))
        return last[0]

    def _test(
        self, last: list[Witness], is_alike: Callable[[Witness], bool]
    ) -> Callable[[Json], bool]:
        """It leaves the witness of the last input that passed in `last`."""

        def holds(given: Json) -> bool:
            found = self._differ(structs.replace(last[0].case, input=given))
            if found is None or not is_alike(found):
                return False
            last[0] = found
            return True

        return holds


def _part(first: Difference, found: Difference, answers: tuple[Answer, Answer]) -> str:
    """`first` is the first output that differs, and `found` the first that is sure to."""
    passes = _passes(answers)
    if passes and max(passes) > 10 * (min(passes) + 1):
        return ENDLESS
    return output_of(found.output) if first.output in (*ASIDE, OUTCOME) else CLUSTERS


def _passes(answers: tuple[Answer, Answer]) -> list[int]:
    counts = ((answer.output or {}).get("n_iter") for answer in answers)
    return [count for count in counts if isinstance(count, int)]
