"""Give each group of failures its kind, its headline and its example."""

from collections import Counter
from collections.abc import Callable, Sequence

from ..formats.verdicts import Finding, Kind
from ..interface.steps import Measurement
from ..judging.expecting import has_no_answer
from ..judging.repeating import LAST_BITS
from ..registry.algorithms import variants
from ..running.pins import words_of
from ..running.runner import Runner, Trial
from ..running.sizes import recipe_of
from .causes import SAME_FAULT, SEEDED, Evidence, Group, breaks_a_law, faults_of, is_accounted_for
from .crashes import crash_text, crashes_on_valid_input
from .examples import example_of, with_fewest_additions
from .limits import CHECKS, claim_of, is_of_range, limit_of, limit_text, unchecked_text
from .rejudging import draws_its_start, law_broken, main_failure
from .traits import values_of

LAST_DIGITS = "The last digits of an answer vary from run to run."
UNREPEATABLE = "The same input gives different answers from one fit to the next."
SEED_IGNORED = "One random_state gives different answers from one fit to the next."
NO_PROFILE = "No profile can declare that, so these cases are left open. A baseline can hold them."
NO_DEFAULT = (
    "It answers no request that lacks `{}`. If it has no default for that, reply `unsupported` to"
    " such requests. If it has one, this is a bug."
)
IF_EMPTY = (
    "If that is how it refuses a fit that leaves a cluster empty, it is no bug: put the words"
    ' "empty cluster" in the message.'
)
IF_MEANT = (
    "If that is its documented default, it is no bug in the code, though the law does not hold:"
    " turn it off in the adapter, or accept it in a baseline."
)
NOT_ALL = {
    "law": (
        "That was seen in {seen} of these cases. The rest fail in a like way or share a trait with"
        " those, and may have another cause."
    ),
    "output": (
        "That was seen in {seen} of these cases. In the rest only {output} differs from the"
        " profile, perhaps for another reason."
    ),
}
OUTPUTS = {"n_iter": "the count of passes (n_iter)", "inertia": "the inertia"}


def finding_of(group: Group, evidence: Evidence, runner: Runner | None) -> Finding:
    """With a `runner`, the example is shrunk."""
    kind, first = kind_of(group), group.trials[0]
    if runner and group.cause.sort in ("law", "symptom"):
        first = with_fewest_additions(first, runner)
    sentences = _headline(group, first, evidence)
    if recipe_of(first.case) and (threshold := main_failure(first).where):
        sentences.append(_sentence(threshold))
    elif group.trait:
        sentences.append(f"Every case of this has {group.trait}.")
    measured = _bearing_on(group, kind, evidence)
    sentences += [f"Measured: {one.text}." for one in measured]
    if kind == "bug" and any(one.may_be_meant for one in measured):
        sentences.append(IF_MEANT)
    if group.cause.sort in NOT_ALL and (seen := _seen_in(group, evidence)) < len(group.trials):
        output = OUTPUTS.get(group.cause.name, "that")
        sentences.append(NOT_ALL[group.cause.sort].format(seen=seen, output=output))
    if kind == "choice":
        sentences.append(NO_PROFILE)
    is_known = group.cause.sort == "known"
    example = first.result if is_known else example_of(first, runner, _what_to_keep(group))
    cases = [trial.case.id for trial in group.trials]
    summary = group.cause.name if is_known else " ".join(sentences)
    return Finding(
        kind, example.algorithm, _clause(group, evidence), summary, cases, is_known, example
    )


def kind_of(group: Group) -> Kind:
    cause, own = group.cause, group.trials
    if cause.sort == "default":
        return "unexplained"
    if cause.sort == "unrepeatable":  # so it is not the state or the container that is at fault
        is_unmeant = cause.name == SEEDED or cause.detail
        return "bug" if is_unmeant or any(map(law_broken, own)) else "unexplained"
    if any(breaks_a_law(trial) or crashes_on_valid_input(trial) for trial in own):
        return "bug"
    if stated := own[0].result.kind:
        return stated
    if all(main_failure(trial).summary == LAST_BITS for trial in own):
        return "limit"
    if cause.sort in ("symptom", "refusal"):
        return "unexplained"
    if cause.sort == "own step":
        return "choice"
    if all((claim_of(trial) or "").startswith("checks_") for trial in own):
        return "unchecked"
    mistake = variants("mistakes")[cause.name] if cause.sort == "mistake" else None
    # It is the same choice whichever cases show it, be they all extreme.
    if mistake and mistake.defensible and not is_of_range(mistake.clause):
        return "choice"
    if all(map(limit_of, own)):
        return "limit"
    if mistake:
        return "choice" if mistake.defensible else "bug"
    return "unexplained"


def _headline(group: Group, first: Trial, evidence: Evidence) -> list[str]:
    cause = group.cause
    match cause.sort:
        case "mistake":
            return [variants("mistakes")[cause.name].summary]
        case "own step":
            refuses = all(trial.answers[-1].refused for trial in group.trials)
            return [cause.name, "It refuses the fit."] if refuses else [cause.name]
        case "limit":
            return [limit_text(cause.name, evidence.limits[cause.name])]
        case "unchecked":
            return [unchecked_text(group.trials)]
        case "crash" if first.answers[-1].timed_out:
            return [f"It hangs {_input_of(first)}."]
        case "crash":
            return [_sentence(f"it fails {_input_of(first)}: {crash_text(first)}")]
        case "refusal":
            message = " ".join(first.answers[-1].message.split())[:300]
            headline = _sentence(f"it refuses valid input: {message}")
            # Only the message can show that a start which was drawn left a cluster empty.
            may_be_empty = kind_of(group) == "bug" and draws_its_start(first.case)
            return [headline, IF_EMPTY] if may_be_empty else [headline]
        case "default":
            return [NO_DEFAULT.format(cause.name)]
        case "last bits":
            return [LAST_DIGITS]
        case "unrepeatable":
            return [SEED_IGNORED if cause.name == SEEDED else UNREPEATABLE]
    return [_sentence(main_failure(first).summary)]


def _input_of(crash: Trial) -> str:
    is_bad = claim_of(crash) in CHECKS or has_no_answer(crash.case.expect)
    return "on input that it must refuse" if is_bad else "on valid input"


def _seen_in(group: Group, evidence: Evidence) -> int:
    """How many of the cases go wrong as the headline, or the measurement beside it, says."""
    words = words_of(main_failure(group.trials[0]).summary)
    measured = [one for one in evidence.measurements if one.text == group.cause.detail]
    return sum(
        SAME_FAULT.get(words, words) in faults_of(trial)
        or any(is_accounted_for(trial, one, evidence) for one in measured)
        for trial in group.trials
    )


def _bearing_on(group: Group, kind: Kind, evidence: Evidence) -> list[Measurement]:
    """The measurements of the step in which the cases lie, or of a law that they break."""
    if group.cause.sort == "own step":
        step = evidence.own_steps[group.trials[0].case.id]
        return [one for one in evidence.measurements if one.clause in step.clauses]
    if group.cause.sort not in ("law", "symptom", "unrepeatable"):
        return []
    if own := [one for one in evidence.measurements if one.text == group.cause.detail]:
        return own
    given = group.trials[0].result.input or group.trials[0].case.input
    of_the_law = (one for one in evidence.measurements if group.cause.name in one.laws)
    return [one for one in of_the_law if one.bears_on is None or one.bears_on(given)]


def _clause(group: Group, evidence: Evidence) -> str | None:
    """A wrong centre is blamed on its case's clause, which means little unless most agree."""
    cause, own = group.cause, group.trials
    if cause.sort == "mistake":
        return variants("mistakes")[cause.name].clause
    if cause.sort == "own step":
        return next(iter(evidence.own_steps[own[0].case.id].clauses), None)
    if breaks_a_law(own[0]) or cause.sort == "unchecked":
        return main_failure(own[0]).clause
    return _commonest([main_failure(trial).clause for trial in own])


def _commonest(clauses: Sequence[str | None]) -> str | None:
    ((clause, count),) = Counter(clauses).most_common(1)
    return clause if 3 * count >= 2 * len(clauses) else None


def _what_to_keep(group: Group) -> Callable[[Trial], bool] | None:
    """Where the headline names a cause, a smaller input might fail for another."""
    if group.cause.sort not in ("law", "output", "crash", "refusal", "symptom"):
        return None
    trait, claim = group.trait, claim_of(group.trials[0])

    def keeps(smaller: Trial) -> bool:
        if trait is None:  # with one row it would read as a corner case
            return claim_of(smaller) == claim and len(smaller.case.input["X"]) >= 3
        value = values_of(smaller).get(trait.name)
        return claim_of(smaller) == claim and value is not None and value >= trait.least

    return keeps


def _sentence(text: str) -> str:
    word, space, rest = text.rstrip(".: ").partition(" ")
    word = OUTPUTS.get(word, word)
    start = word if "_" in word.partition(" ")[0] else word[:1].upper() + word[1:]
    return f"{start}{space}{rest}."
