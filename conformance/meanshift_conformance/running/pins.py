"""How a case fails, in a few words that are the same on any machine: `wrong: n_iter 7`."""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from ..formats.cases import Case
from ..formats.protocol import Answer
from ..formats.verdicts import Comparison
from ..judging.operations import operations
from ..judging.refusals import ERRORS
from ..judging.repeating import LAST_BITS
from ..judging.sameness import outcome

FAULTS = ("crashes", "hangs", "raises", "malformed")  # these leave no answer to judge
UNANSWERED = (*FAULTS, "refuses")
KINDS = (*UNANSWERED, "accepts", "not finite", "wrong")
ANY = "any"
BY_CHANCE = "wrong: by chance"  # such a case may pass on another run
IN_LAST_BITS = "wrong: last bits"  # the threads decide, so such a case may pass too
COUNTED = ("labels", "predicted", "counts")
DIGITS = 5  # more than any machine changes, and fewer than float32 has
MEAN = re.compile(r"~(-?\d+(?:\.\d+)?(?:E[+-]\d{1,3})?)")


def how_it_fails(
    case: Case, answers: Sequence[Answer], broken: Sequence[Comparison], is_seeded: bool = False
) -> str:
    """`is_seeded` if the runner added a seed that the case does not have."""
    last = answers[-1]
    if last.error == "internal" or last.refused:
        return outcome(last)
    if all(found.summary == LAST_BITS for found in broken):
        return IN_LAST_BITS
    if broken[0].verdict == "error":
        return "malformed"
    if broken[0].area == ERRORS:
        return "accepts"
    output = last.output or {}
    if not all(np.isfinite(_numbers(value)).all() for value in output.values()):
        return "not finite"
    if draws_an_unseeded_start(case) and not is_seeded:
        return BY_CHANCE
    # Outside the core tier, rounding may decide the values.
    is_steady = case.tier == "core" and not (case.again or case.random_states)
    details = dict(_details(last, broken)) if is_steady else {}
    listed = ", ".join(map(" ".join, details.items()))
    return f"wrong: {listed}" if details else "wrong"


def kind_of(how: str) -> str:
    return how.partition(":")[0].strip()


def pin_of(how: str) -> str:
    """As a list is written: its `answers` hold the values. Only older lists have them in pins."""
    return how if how == IN_LAST_BITS else kind_of(how)


def words_of(message: str) -> str:
    """What stays the same from one input to the next: no number, address or path."""
    return " ".join(re.findall(r"[^\W\d]+", re.sub(r"0x\w+|\S*[/\\]\S*[/\\]\S*", "", message)))


def alternatives(pin: str) -> list[str]:
    return [one.strip() for one in pin.split("|")]


def allows(pin: str, how: str) -> bool:
    """A pin without details allows every failure of its kind."""
    return any(one in (ANY, kind_of(how)) or _is_close(one, how) for one in alternatives(pin))


def _is_close(pin: str, how: str) -> bool:
    """A mean may differ in its last digit, as it may have been rounded the other way."""
    if MEAN.sub("", pin) != MEAN.sub("", how):
        return False
    means = zip(MEAN.findall(pin), MEAN.findall(how), strict=False)
    return all(abs(Decimal(a) - Decimal(b)) <= _last_place(a) + _last_place(b) for a, b in means)


def _last_place(number: str) -> Decimal:
    return Decimal(1).scaleb(int(Decimal(number).as_tuple().exponent))


def draws_an_unseeded_start(case: Case) -> bool:
    is_fixed = case.random_states or case.input.keys() & {"init", "random_state", "global_seed"}
    return "init" in operations()[case.operation].options and not is_fixed


def _details(answer: Answer, broken: Sequence[Comparison]) -> Iterator[tuple[str, str]]:
    """The outputs that the judge found wrong, or else the centres."""
    output = answer.output or {}
    named = [
        (name, found.expected.get(name) if isinstance(found.expected, dict) else None)
        for found in broken
        if isinstance(found.got, dict)
        for name in found.got
    ]
    for name, expected in named or [("centers", None)]:
        if output.get(name) is not None:
            yield name, _fingerprint(name, output[name], expected)


def _fingerprint(name: str, value: Any, expected: Any) -> str:
    numbers = _numbers(value)
    if name in COUNTED:
        return f"#{zlib.crc32(str((numbers + 0.0).tolist()).encode()) % 16**4:04x}"
    if name == "n_iter" and len(numbers) == 1:
        return f"{numbers[0]:g}"
    # Unequal weights make the mean tell one order from another.
    weights = 1 + np.arange(len(numbers)) * math.sqrt(0.5) % 1
    mean = Decimal(float(numbers @ (weights / weights.sum()))) if len(numbers) else Decimal(0)
    sizes = np.abs(np.concatenate([numbers, _numbers(expected)]))
    largest = Decimal(float(sizes.max(initial=0, where=np.isfinite(sizes))))
    rounded = mean.quantize(Decimal(1).scaleb(largest.adjusted() + 1 - DIGITS))
    return f"{len(value)} ~{rounded}" if isinstance(value, list) else f"~{rounded}"


def _numbers(value: Any) -> Any:
    """All the numbers in an output, in order."""
    try:
        return np.asarray([] if value is None else value, float).ravel()
    except (TypeError, ValueError, OverflowError):
        parts = value.values() if isinstance(value, dict) else value
        nested = isinstance(value, dict | list)
        return np.concatenate([[], *map(_numbers, parts if nested else ())])
