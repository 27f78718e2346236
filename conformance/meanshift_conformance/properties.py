"""Generated inputs and the assertion that judges an answer, for your own property tests."""

import copy
import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import msgspec
from hypothesis.strategies import SearchStrategy

from meanshift_reference.choices.profile import ProfileLike, load_profile

from .baselines.holding import Holder, told_apart
from .baselines.spread import case_of
from .formats.cases import Case, Json, Laws, Precision, Tier
from .formats.json_text import spell
from .formats.protocol import Answer
from .formats.verdicts import Result, Verdict, verdict_of
from .judging.answers import judge
from .judging.operations import operations
from .judging.sameness import difference
from .registry.algorithms import ALGORITHMS
from .registry.profiles import stored_name
from .reports.wording import failure_text, value_text

Function = Callable[[Json], Mapping[str, Any] | None]


def inputs(
    operation: str,
    options: Collection[str],
    profile: ProfileLike = "standard",
    precision: Precision = "float64",
) -> SearchStrategy[Json]:
    """A Hypothesis strategy of valid inputs, as the protocol sends them.

    Args:
        operation: An operation of the protocol, such as `mean_shift`.
        options: The optional keys that the inputs may hold, such as `["bandwidth", "predict"]`.
        profile: The rules under which the inputs are valid.
        precision: Keeps offsets and scales to those that it can hold.
    """
    algorithm = _algorithm_of(operation)
    if unknown := set(options) - set(operations()[operation].input_type.__struct_fields__):
        raise ValueError(f"{operation} has no option {min(unknown)!r}")
    return ALGORITHMS[algorithm].strategies()[operation](options, load_profile(profile), precision)


def assert_conforms(
    operation: str,
    given: Mapping[str, Any],
    output: Mapping[str, Any] | None,
    profile: ProfileLike = "standard",
    precision: Precision = "float64",
) -> Verdict:
    """Raise `AssertionError` unless some correct implementation could have given this output.

    Returns `pass`, or `inconclusive` if rounding leaves too many possibilities to follow.

    Args:
        operation: An operation of the protocol, such as `mean_shift`.
        given: Its input. Tables may be lists or arrays.
        output: Its output, under the protocol's names, or `None` if the input was refused.
        profile: The rules to hold it to.
        precision: What the implementation computes in.
    """
    __tracebackhide__ = True
    case = generated_case(operation, spell(dict(given)), profile)
    answer = Answer(error="refused") if output is None else Answer(spell(dict(output)))
    comparisons = judge(case, [answer], profile, precision)
    result = Result(
        case=operation,
        clauses=case.clauses,
        verdict=verdict_of(comparisons),
        algorithm=operations()[operation].algorithm,
        comparisons=comparisons,
        input=case.input,
    )
    if result.is_failure:
        raise AssertionError(failure_text(result))
    return result.verdict


def assert_same(
    operation: str,
    given: Mapping[str, Any],
    old: Function,
    new: Function,
    precision: Precision = "float64",
) -> Verdict:
    """Raise `AssertionError` if two implementations differ by more than rounding and numbering.

    Returns `pass`, or `inconclusive` if they differ only where rounding or chance decides. To find
    that out, each is called again, on the input and on nudged copies of it.

    Args:
        operation: An operation of the protocol, such as `mean_shift`.
        given: Its input, such as one that `inputs` draws.
        old: Takes such an input. It returns the output under the protocol's names, or `None` or a
            `ValueError` for a refusal.
        new: The same, for the other implementation.
        precision: What the coarser of the two computes in.
    """
    __tracebackhide__ = True
    _algorithm_of(operation)
    case = case_of(operation, spell(dict(given)), "given")
    sides = _Function(old, operation, precision), _Function(new, operation, precision)
    answers = sides[0].ask(case), sides[1].ask(case)
    if not difference(case.input, *answers, precision):
        return "pass"
    if found := told_apart(case, *sides, *answers):
        shown = (value_text(answer.output or "a refusal") for answer in answers)
        raise AssertionError("{}\n  old  {}\n  new  {}".format(found, *shown))
    return "inconclusive"


class _Function(Holder):
    """Nothing is known of the function, so it is taken that chance may play a part in it."""

    def __init__(self, function: Function, operation: str, precision: Precision) -> None:
        self.function, self.by_chance = function, {operation}
        self.precisions = {operation: precision}

    def ask(self, case: Case, given: Json | None = None) -> Answer:
        try:
            output = self.function(copy.deepcopy(case.input if given is None else given))
        except ValueError:
            output = None
        return Answer(error="refused") if output is None else Answer(spell(dict(output)))

    def elsewhere(self, case: Case) -> Iterator[Answer]:
        return iter(())


def generated_case(
    operation: str,
    given: Json,
    profile: ProfileLike,
    tier: Tier = "robust",
    laws: Laws | None = None,
) -> Case:
    """A case for the rounding-aware judge, or with `laws` an essential. Its input names it."""
    algorithm, rules = _algorithm_of(operation), load_profile(profile)
    named = [given, laws] if laws else given
    digest = hashlib.sha256(msgspec.json.encode(named, order="sorted")).hexdigest()
    clause = operations()[operation].main_clause
    if laws:
        clause = "ES-GROUPS" if given["X"] == sorted(given["X"]) else "ES-ORDER"
    return Case(
        format=2 if laws else 1,
        id=f"fuzz/{operation}-{digest[:10]}",
        operation=operation,
        clauses=[clause],
        profiles=[stored_name(algorithm, rules) or rules.name],
        tier=tier,
        exposes="",
        input=given,
        laws=laws,
    )


def _algorithm_of(operation: str) -> str:
    if operation not in operations():
        raise ValueError(f"{operation!r} is not one of {', '.join(operations())}")
    return operations()[operation].algorithm
