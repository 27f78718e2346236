"""Hold a library to its own answers, as far as rounding and chance leave them alone.

It needs no rule of the library's. An answer is held if the library gives it again when the input
is nudged. A later answer is a change only if no nudge brings the held one back.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice

import msgspec
from msgspec import structs

from ..formats.baselines import Held
from ..formats.cases import Case, Json, Precision, random_state
from ..formats.protocol import Answer
from ..judging.essentials.fits import has_centers
from ..judging.sameness import OUTCOME, Difference, difference, differences, outcome
from ..running.nudging import in_floats, nudged, shifted, shifted_back, tables_of
from ..running.pins import draws_an_unseeded_start
from ..running.runner import Runner
from ..running.sizes import recipe_of
from ..running.suite import is_small
from . import statistics
from .sketches import Sketcher, output_of
from .spread import FITS, case_of, generated_cases, is_a

NUDGES = 2  # when an answer is recorded
SECOND_NUDGES = 8  # before a difference is called a change
# Where chance plays a part, an answer is held if it comes this often in a row, and has changed if
# it then stays away as often. Luck does both with a chance of p^14 (1 - p)^14, or under 4e-9.
IN_A_ROW = 14
EXACT_STEPS = (16, -48, 112, -240)  # these keep a tie exact, and change all other rounding


@dataclass
class Holder:
    """`by_chance` has the operations that gave two answers to one request.

    With `any_seed`, a seed counts for nothing, and each request gets a new one.
    """

    runner: Runner
    by_chance: set[str] = field(default_factory=set)
    precisions: dict[str, Precision] = field(default_factory=dict)
    any_seed: bool = False
    seeds: Iterator[int] = field(default_factory=lambda: map(random_state, count()))

    def question(self, case: Case) -> Case:
        """The one request of a case whose answer is held."""
        given = case.input | (case.again.adding if case.again else {})
        plain = structs.replace(case, input=given, again=None, laws=None, random_states=None)
        if draws_an_unseeded_start(plain) and self._takes_a_seed(case):
            return structs.replace(plain, input=given | {"random_state": random_state(0)})
        return plain

    def seeded(self, case: Case, anew: bool = False) -> Case:
        if (anew or self.any_seed) and "init" not in case.input and self._takes_a_seed(case):
            return structs.replace(case, input=case.input | {"random_state": next(self.seeds)})
        return case

    def ask(self, case: Case, given: Json | None = None) -> Answer:
        own = case if given is None else structs.replace(case, input=given)
        answer = self.runner.answers(own := self.seeded(own))[-1]
        if not answer.timed_out or case.id in self.runner.hangs.listed:
            return answer
        is_final = self.runner.may_be_slow(case)
        return answer if is_final else self.runner.answers(own, is_second_try=True)[-1]

    def look_for_chance(self, operation: str) -> None:
        """On inputs where another start gives another answer. `hold` may find it on others."""
        for case in generated_cases(operation):
            if is_a("sample", case) and not self.runner.lacks(case):
                self.hold(question := self.question(case), self.ask(question))

    def hold(self, case: Case, answer: Answer, nudges: int = NUDGES) -> Held:
        """`answer` is the library's to this question."""
        sketcher, does = self.sketcher(case), outcome(answer)
        held = Held(case.id, checksum(case), does, sketcher.parts(answer.output or {}))
        if does == "hangs":  # with a large input, that depends on the machine
            return held if is_small(case) else _without(held, {OUTCOME})
        loose: set[str] = set()
        start = held
        if (floats := in_floats(case.input)) != case.input:
            other = self.ask(case, floats)
            parts = sketcher.parts(other.output or {}, like=held.output)
            start = Held(case.id, does=outcome(other), output=parts)
        for other in islice(self._neighbours(case), nudges):
            if outcome(other) != "declines":
                loose |= self._unlike(case, start, other)
        for other in self.elsewhere(case):
            loose |= self._unlike(case, held, other)
        repeats = range(2 if loose and case.operation not in self.by_chance else 0)
        if any(self._unlike(case, held, self.ask(case)) for _ in repeats):
            self.by_chance.add(case.operation)
        return _without(held, loose)

    def settle(self, case: Case, held: Held, samples: bool = True) -> Held:
        """Once it is known whether chance plays a part: hold less, or hold a sample."""
        if case.operation not in self.by_chance or held.does in ("hangs", "unasked"):
            return held
        for _ in range(IN_A_ROW - 1):
            # That it answers at all is held by the laws, if no output is left to hold.
            if held.does == "varies" or (held.loose and not held.says_much):
                held = _without(held, {OUTCOME})
                break
            held = _without(held, self._unlike(case, held, self.ask(case)))
        if samples and is_a("sample", case) and not held.is_whole:
            return structs.replace(held, sample=self.sample(case))
        return held

    def sample(self, case: Case) -> statistics.Sample:
        answers = []
        for _ in range(statistics.FITS):
            answers.append(self.ask(self.seeded(case, anew=True)))
            if answers[-1].timed_out:
                break
        return statistics.sample_of(case.input, answers)

    def typical(self, case: Case) -> Answer:
        """The answer of middling cost, among a few."""
        answers = [self.ask(self.seeded(case, anew=True)) for _ in range(IN_A_ROW + 1)]
        answers.sort(key=lambda one: statistics.sample_of(case.input, [one]).get("cost", []))
        return answers[len(answers) // 2]

    def change(self, case: Case, held: Held, answer: Answer) -> Difference | None:
        """How the library's `answer` differs from the held one, if that is no rounding or luck."""
        if held.sample and (found := statistics.shift(held.sample, self.sample(case))):
            return found
        for part in (*held.output, *held.loose) if answer.output else ():
            if (answer.output or {}).get(name := output_of(part)) is None:
                return Difference(name, f"it no longer gives `{name}`")
        left = {found.output: found for found in self._differences(case, held, answer)}
        if not left or (answer.timed_out and self.runner.may_be_slow(case)):
            return None
        if answer.timed_out:  # it has had its second try
            return left[OUTCOME]
        for other in self._second_chances(case, held):
            unlike = self._unlike(case, held, other)
            left = {part: found for part, found in left.items() if unlike & {part, OUTCOME}}
            if not left:
                return None
        return next(iter(left.values()))

    def renewed(self, case: Case, old: Held | None, new: Held) -> tuple[Held, bool]:
        """The line to write, and whether its answer has changed.

        The old values are kept if they are the same but for rounding, so a diff shows only changes.
        """
        sketcher = self.sketcher(case)
        new = structs.replace(new, output=sketcher.short(new.output))
        if not old or old.input != new.input or "unasked" in (old.does, new.does):
            return new, False
        if old.sample and new.sample:
            if statistics.shift(old.sample, new.sample):
                return new, True
            new = structs.replace(new, sample=old.sample)
        if "varies" in (old.does, new.does):
            return new, False
        if old.does != new.does or sketcher.apart(old.output, new.output):
            return new, True
        is_alike = old.output.keys() == new.output.keys()
        return structs.replace(new, output=old.output) if is_alike else new, False

    def elsewhere(self, case: Case) -> Iterator[Answer]:
        """Its answer on another processor, where a sort may settle an exact tie differently."""
        if older := self.runner.backend.on_an_older_processor():
            yield replace(self.runner, backend=older).answers(self.seeded(case))[-1]

    def sketcher(self, case: Case) -> Sketcher:
        return Sketcher(case.input, self.precision_of(case.operation))

    def precision_of(self, operation: str) -> Precision:
        """Many libraries compute in float32 and do not say so."""
        if operation not in self.precisions:
            declared = self.runner.precision_of(operation)
            is_fine = declared == "float64" and self._sees_small_steps(operation)
            self.precisions[operation] = "float64" if is_fine else "float32"
        return self.precisions[operation]

    def _sees_small_steps(self, operation: str) -> bool:
        """Whether its result follows the data through a step that float32 cannot hold."""
        step, rows = 1e-8, [[1.1], [1.2], [1.37], [1.41], [9.1], [9.23], [9.3], [9.47]]
        given: Json = {"X": rows}
        if operation in FITS:
            given |= {"n_clusters": 2} if operation == "kmeans" else {"bandwidth": 1}
        elif operation != "estimate_bandwidth":
            return True
        case = self.question(case_of(operation, given, "generated/precision"))
        for _ in range(3):
            first, second = self.ask(case), self.ask(case, shifted(case.input, step))
            if not (first.output and second.output):
                return True
            if operation not in FITS:  # the estimate is a distance, which a shift leaves alone
                scaled = self.ask(case, {"X": [[value * (1 + step)] for (value,) in rows]})
                return scaled.output != first.output
            if not has_centers(first.output):  # labels do not show, so the coarser is assumed
                return False
            moved = {"centers": shifted_back(second.output, step).get("centers")}
            if not difference(given, first.output, moved):
                return True
        return False

    def _neighbours(self, case: Case) -> Iterator[Answer]:
        """Its answers to inputs next to the case's own, or to that again if there are none."""
        given, precision = in_floats(case.input), self.precision_of(case.operation)
        if is_a("tie", case):
            for step in EXACT_STEPS:
                answer = self.ask(case, shifted(given, step))
                output = answer.output and shifted_back(answer.output, step)
                yield structs.replace(answer, output=output)
        elif tables_of(given):
            yield from (self.ask(case, nudged(given, precision, n)) for n in range(SECOND_NUDGES))
        else:
            yield self.ask(case)

    def _second_chances(self, case: Case, held: Held) -> Iterator[Answer]:
        """The answers in which luck or rounding may bring the held one back."""
        if case.operation in self.by_chance:
            yield from (self.ask(case) for _ in range(IN_A_ROW - 1))
        floats = in_floats(case.input)
        is_own = floats != case.input and not self._unlike(case, held, self.ask(case, floats))
        if not is_own and not is_a("tie", case):
            yield from self._neighbours(case)
        yield from self.elsewhere(case)

    def _differences(self, case: Case, held: Held, answer: Answer) -> list[Difference]:
        if held.does in ("varies", "unasked"):
            return []
        if outcome(answer) != held.does:
            return [Difference(OUTCOME, f"one {held.does}, and the other {outcome(answer)}")]
        return self.sketcher(case).differences(held.output, answer.output or {})

    def _unlike(self, case: Case, held: Held, answer: Answer) -> set[str]:
        return {found.output for found in self._differences(case, held, answer)}

    def _takes_a_seed(self, case: Case) -> bool:
        options = self.runner.backend.start().operations.get(case.operation, ())
        return case.operation == "kmeans" and "random_state" in options


def told_apart(
    case: Case, one: Holder, other: Holder, first: Answer, second: Answer
) -> Difference | None:
    """How two libraries' answers differ, if one is steady and no nudge brings the other to it."""
    first, second = _with_outputs_of(first, second), _with_outputs_of(second, first)
    for side, own, opposite, theirs in (one, first, other, second), (other, second, one, first):
        held = side.settle(case, side.hold(case, own, 2 * NUDGES), samples=False)
        if found := opposite.change(case, structs.replace(held, loose=[]), theirs):
            told = differences(case.input, first, second, one.precision_of(case.operation))
            return next((whole for whole in told if whole.output == output_of(found.output)), found)
    return None


def _with_outputs_of(answer: Answer, other: Answer) -> Answer:
    if not (answer.output and other.output):
        return answer
    shared = {k: v for k, v in answer.output.items() if other.output.get(k) is not None}
    return structs.replace(answer, output=shared)


def has_a_question(case: Case) -> bool:
    """Whether a data frame can be made depends on the machine."""
    adding = case.again.adding if case.again else {}
    is_stored = not case.is_essential or not recipe_of(case)
    return is_stored and "data_frame" not in (case.input | adding).get("container", "")


def checksum(case: Case) -> str:
    """Of the input, but for the seed that a case which needs none may have been given."""
    given = {key: value for key, value in case.input.items() if key != "random_state"}
    return f"{zlib.crc32(msgspec.json.encode(given, order='sorted')):08x}"


def _without(held: Held, parts: set[str]) -> Held:
    """Where a tie decides the centres, the rest may agree in a few tries by luck alone."""
    if OUTCOME in parts:
        return Held(held.id, held.input, "varies")
    if any(output_of(part) == "centers" for part in parts):
        parts = parts | {part for part in held.output if part != "input_unchanged"}
    output = {part: value for part, value in held.output.items() if part not in parts}
    loose = dict.fromkeys([*held.loose, *(output_of(p) for p in held.output if p in parts)])
    return structs.replace(held, output=output, loose=list(loose))
