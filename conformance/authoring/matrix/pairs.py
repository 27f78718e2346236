"""python -m conformance.authoring.matrix.pairs"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from itertools import combinations
from typing import Literal

import click
import msgspec
from msgspec import Struct, structs

from meanshift_conformance.backends.base import Backend
from meanshift_conformance.baselines.holding import IN_A_ROW, Holder
from meanshift_conformance.baselines.spread import FITS, case_of, generated_cases, is_a
from meanshift_conformance.checks.fuzzing import drawn
from meanshift_conformance.checks.regression.comparing import Comparer, Witness
from meanshift_conformance.diagnosis.choices import differing, reverted
from meanshift_conformance.diagnosis.models import Model
from meanshift_conformance.files import write_text
from meanshift_conformance.formats.baselines import Outcome
from meanshift_conformance.formats.cases import Case, Json, Precision, random_state
from meanshift_conformance.formats.json_text import readable
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.judging.claiming import extent_of
from meanshift_conformance.judging.operations import operations
from meanshift_conformance.judging.sameness import difference, outcome
from meanshift_conformance.properties import inputs
from meanshift_conformance.running.runner import TIMEOUT, Runner
from meanshift_conformance.running.suite import is_small, size
from meanshift_reference.choices.profile import Profile

from . import results, running
from .manifest import ADAPTERS, Library, libraries
from .running import LibraryError

PAIRS = ADAPTERS / "pairs.json"
# Two libraries differ in their clusters, in the statistics of many fits, only by the luck of their
# starts, or in whether they answer at all.
Part = Literal["clusters", "sample", "chance", "outcome"]
SHOWN = ("centers", "labels")
DRAWN = 100  # inputs, when the generated ones show no difference
SHORTEST, LARGEST = 1e-3, 1e5  # a reader's data is not at the ends of the range of floats


class Side(Struct, frozen=True, omit_defaults=True):
    """One library's answer. If it `is_steady`, neither chance nor rounding changes it.

    The oracle `stands_in` if it gives this answer under the library's profile.
    """

    library: str
    version: str
    outcome: Outcome
    output: Json = {}
    breaks: str = ""
    is_steady: bool = False
    stands_in: bool = False


class Pair(Struct, frozen=True, omit_defaults=True):
    """`summary` is what `compare` says of the input.

    To change one of the `deciding` steps turns the oracle's answer from one side's to the other's.
    """

    operation: str
    part: Part
    summary: str
    input: Json
    precision: Precision
    sides: tuple[Side, Side]
    deciding: list[str] = []

    @property
    def key(self) -> tuple[str, str, str]:
        return self.operation, self.sides[0].library, self.sides[1].library


def read() -> list[Pair]:
    return msgspec.json.decode(PAIRS.read_bytes(), type=list[Pair]) if PAIRS.exists() else []


def keys() -> Iterator[tuple[str, str, str]]:
    """Any two real libraries that offer one kind of fit."""
    real = {id: results.read(one).algorithms for id, one in libraries().items() if one.package}
    for operation in FITS:
        offering = [id for id in real if operations()[operation].algorithm in real[id]]
        yield from ((operation, one, other) for one, other in combinations(offering, 2))


def require_current(library: Library) -> None:
    """Each answer that a page gives as the library's must still come."""
    own = [(pair, side) for pair in read() for side in pair.sides if side.library == library.id]
    if not own:
        return
    with running.target_of(library).open() as backend:
        for pair, side in own:
            answers = _answers(backend, pair.operation, pair.input)
            is_given = not side.is_steady or any(_is(side, pair, one) for one in answers)
            if side.version != library.version or not is_given:
                raise LibraryError(f"{PAIRS.name} is stale for {', '.join(pair.key)}")


def find(key: tuple[str, str, str]) -> Pair:
    operation, both = key[0], [libraries()[id] for id in key[1:]]
    with running.target_of(both[0]).open() as one, running.target_of(both[1]).open() as other:
        comparer = Comparer((Runner.of(one), Runner.of(other)), any_seed=True)
        comparer.prepare(operation)
        part, witness = _witness(comparer, operation)
        first, second = (_side(both[at], comparer.sides[at], witness, at) for at in (0, 1))
        precision = comparer.old.precision_of(operation)
    pair = Pair(operation, part, str(witness.found), witness.case.input, precision, (first, second))
    return _explained(pair, [running.profile_of(library) for library in both])


def _witness(comparer: Comparer, operation: str) -> tuple[Part, Witness]:
    """Other groups of rows if possible, or else the first kind of `Part` that the two show."""
    cases, precision = list(_cases(comparer, operation)), comparer.old.precision_of(operation)

    def differ_in(name: str, one: Answer, other: Answer) -> bool:
        first, second = ({name: (answer.output or {}).get(name)} for answer in (one, other))
        return bool(difference({}, first, second, precision))

    def is_luck(side: Holder, case: Case) -> bool:
        first = side.ask(case)
        repeats = range(IN_A_ROW if operation in side.by_chance and "init" not in case.input else 0)
        return any(differ_in("labels", first, side.ask(case)) for _ in repeats)

    def is_worth_trying(case: Case) -> bool:
        are_apart = differ_in("labels", comparer.old.ask(case), comparer.new.ask(case))
        return are_apart and not any(is_luck(side, case) for side in comparer.sides)

    for name in "labels", "centers":
        comparer.sought = partial(differ_in, name)
        for case in cases:
            if name == "centers" or is_worth_trying(case):
                comparer.try_input(case)
            for witness in (one for one in comparer.witnesses if one.cause.part == "clusters"):
                return "clusters", witness
    for witness in (one for one in comparer.witnesses if one.cause.part == "sample"):
        return "sample", witness
    for case in sorted(cases, key=size):
        answers = comparer.old.ask(case), comparer.new.ask(case)
        if differ_in("labels", *answers) and (found := difference(case.input, *answers, precision)):
            return "chance", Witness(case, found, answers)
    comparer.sought = lambda one, other: outcome(one) != outcome(other)
    if any(map(comparer.try_input, cases)):
        return "outcome", comparer.witnesses[-1]
    names = (runner.backend.start().name for runner in comparer.runners)
    raise LibraryError(f"no input parts {' and '.join(names)}")


def _cases(comparer: Comparer, operation: str) -> Iterator[Case]:
    """Those with the fewest options come first, since most users give none."""
    options = comparer.shared([operations()[operation].algorithm])[operation]
    options = [name for name in options if name not in ("stream", "random_state")]
    small = [case for case in generated_cases(operation) if is_small(case)]
    plain = [case for case in small if "random_state" not in case.input]
    plain = [case for case in plain if not any(runner.lacks(case) for runner in comparer.runners)]
    yield from sorted(plain, key=lambda case: (is_a("sample", case), len(case.input)))
    for case in (case for case in plain if "bandwidth" in case.input and not is_a("tie", case)):
        yield structs.replace(case, input={"X": case.input["X"]})  # some take no bandwidth
    precision = comparer.old.precision_of(operation)
    for number, given in enumerate(
        drawn(inputs(operation, options, precision=precision), DRAWN, 0)
    ):
        extent = extent_of(case := case_of(operation, given, f"drawn/{operation}/{number}"))
        is_offered = not any(runner.lacks(case) for runner in comparer.runners)
        if is_offered and is_small(case) and extent.length >= SHORTEST and extent.value <= LARGEST:
            yield case


def _side(library: Library, holder: Holder, witness: Witness, at: int) -> Side:
    case, answer = witness.case, witness.answers[at]
    held = holder.settle(case, holder.hold(case, answer), samples=False)
    is_steady = held.does != "varies" and not {*SHOWN} & {*held.loose}
    output = {
        name: value for name, value in (answer.output or {}).items() if name in SHOWN and value
    }
    return Side(library.id, library.version, outcome(answer), output, witness.laws[at], is_steady)


def _explained(pair: Pair, profiles: Sequence[Profile]) -> Pair:
    algorithm, (ours, theirs) = operations()[pair.operation].algorithm, profiles

    def gives(profile: Profile, side: Side) -> bool:
        answers = _answers(Model(algorithm, profile).runner.backend, pair.operation, pair.input)
        return side.is_steady and all(_is(side, pair, answer) for answer in answers)

    first, second = (
        structs.replace(side, stands_in=gives(profile, side))
        for side, profile in zip(pair.sides, profiles, strict=True)
    )
    steps = differing(algorithm, ours, theirs) if first.stands_in and second.stands_in else []
    mixed = {step.name: reverted(algorithm, ours, theirs, [step]) for step in steps}
    deciding = [
        name
        for name, profile in mixed.items()
        if len(differing(algorithm, ours, profile)) == 1 and gives(profile, second)
    ]
    return structs.replace(pair, sides=(first, second), deciding=deciding)


def _answers(backend: Backend, operation: str, given: Json) -> Iterator[Answer]:
    for number in range(IN_A_ROW):
        is_drawn = "random_state" in backend.start().operations[operation] and "init" not in given
        seed = {"random_state": random_state(number)} if is_drawn and operation == "kmeans" else {}
        yield backend.ask(operation, given | seed, TIMEOUT)


def _is(side: Side, pair: Pair, answer: Answer) -> bool:
    if outcome(answer) != side.outcome:
        return False
    return not side.output or not difference(pair.input, side.output, answer, pair.precision)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(libraries())))
@click.option("--jobs", default=2, type=click.IntRange(1), help="Pairs to compare at once.")
def main(names: Sequence[str], jobs: int) -> None:
    """Find a small input on which any two libraries give different clusters.

    It compares the pairs that pairs.json lacks, and again those of the libraries that are named.
    The libraries must have been built.
    """
    kept = {pair.key: pair for pair in read() if not {*pair.key[1:]} & {*names}}
    wanted = list(keys())
    with ProcessPoolExecutor(jobs) as pool:
        for done in as_completed(pool.submit(find, key) for key in wanted if key not in kept):
            pair = done.result()
            kept[pair.key] = pair
            write_text(PAIRS, readable([kept[key] for key in wanted if key in kept]))
            click.echo(f"{', '.join(pair.key)}: {pair.summary}")


if __name__ == "__main__":
    main()
