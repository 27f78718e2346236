"""Words for what a baseline holds, and for what has changed. None of it decides a verdict."""

from collections.abc import Iterator, Mapping, Sequence

from meanshift_reference.choices.profile import STANDARD
from meanshift_reference.choices.record import spelt, steps

from ...diagnosis.choices import read
from ...formats.baselines import Held
from ...formats.cases import Json
from ...formats.verdicts import Result
from ...registry.algorithms import ALGORITHMS
from ...reports.wording import counted
from ...running.runner import Runner

FEW_HELD = 0.5  # the share of the answers below which a report warns
ALWAYS = ("X", "bandwidth", "n_clusters", "random_state")
MANY_ROWS = 200
ENOUGH = 3  # cases, before what they share says anything


def choices(algorithm: str, runner: Runner) -> dict[str, str]:
    """What the probes read, as a profile file spells it."""
    return {name: spelt(value) for name, value in read(algorithm, runner).items()}


def changed_steps(
    algorithm: str, before: Mapping[str, str], after: Mapping[str, str]
) -> Iterator[str]:
    for step in steps(type(STANDARD.record(algorithm))).values():
        old, new = before.get(step.name), after.get(step.name)
        if old and new and old != new:
            yield (
                f"The probes read another step of {ALGORITHMS[algorithm].title}:"
                f" {step.title} was {old}, and is {new} ({step.clause})."
            )


def how_much_is_held(lines: Sequence[Held]) -> Iterator[str]:
    asked = [held for held in lines if held.does not in ("unasked", "declines")]
    asked = [held for held in asked if not held.size]
    whole = sum(held.is_whole for held in asked)
    partly = sum(not held.is_whole and held.says_much for held in asked)
    sampled = sum(bool(held.sample) for held in asked)
    text = f"Of {counted(len(asked), 'answer')}, {whole} are held in full and {partly} in part."
    if left := len(asked) - whole - partly:
        text += f" Rounding or chance decides the other {left}."
    if sampled:
        text += f" On {counted(sampled, 'input')} it is held to the statistics of many fits."
    yield text
    if whole + partly < FEW_HELD * len(asked):
        yield (
            "Warning: few answers are held, so a small change may go unseen."
            " A library that takes a seed, or given centres, is held to far more."
        )


def law_broken(result: Result) -> str:
    if not result.broken:
        return ""
    first = result.broken[0]
    return f"{first.clause}: {first.summary}" if first.clause else first.summary


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".: ") + "."


def shared(inputs: Sequence[Json]) -> str:
    """What all these inputs have, as a further sentence."""
    if len(inputs) < ENOUGH:
        return ""
    traits = [key for key in inputs[0] if all(key in given for given in inputs)]
    traits = [f"`{key}`" for key in traits if key not in ALWAYS and "X" in inputs[0]]
    if (fewest := min(len(given.get("X") or ()) for given in inputs)) > MANY_ROWS:
        traits.append(f"{fewest:,} rows or more")
    return f" Each of these inputs has {' and '.join(traits)}." if traits else ""
