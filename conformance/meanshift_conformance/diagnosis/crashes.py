"""Tell crashes apart by their messages, so that one fault is one finding."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ..formats.protocol import Answer
from ..judging.expecting import has_no_answer
from ..running.pins import words_of
from ..running.runner import Trial
from .limits import CHECKS, claim_of

ERROR_LINE = re.compile(r"^.*(?:panic|error|exception|fault|abort).*(?:(?<=:)\n.*)?", re.I | re.M)
NOISE = re.compile(r"thread '[^']*' (\(\d+\) )?|(?<!\S)/\S*/(?=[^/\s]+/[^/\s]+)")


def crash_text(trial: Trial) -> str:
    """The message that says most, without the folders and thread numbers of one machine."""
    found, answer = trial.result.broken[0], trial.answers[-1]
    line = ERROR_LINE.search(answer.stderr) if "Traceback" not in answer.stderr else None
    detail = NOISE.sub("", line[0] if line else answer.message or str(found.got or ""))
    # That an error was raised goes without saying, once its message is there.
    how = "" if detail and found.summary == Answer().cause else found.summary
    text = ": ".join(filter(None, [how, detail]))
    return " ".join(text[:300].split())


def crash_of(trial: Trial) -> str:
    """The same text for the same crash, or nothing if there was none."""
    is_crash = trial.result.broken and trial.result.broken[0].verdict == "error"
    return words_of(crash_text(trial)) if is_crash else ""


def crashes_on_valid_input(trial: Trial) -> bool:
    return bool(crash_of(trial)) and (claim_of(trial) is None or has_no_answer(trial.case.expect))


def ordinary_crashes(trials: Sequence[Trial], doubtful: Collection[str]) -> set[str]:
    """The cases that meet a crash which valid input meets too.

    One vague message can have two causes. So bad input, and the `doubtful` cases, count only if
    most valid input crashes in that way.
    """
    plain = [trial for trial in trials if trial.case.id not in doubtful]
    counts = Counter(crash_of(trial) for trial in plain if crashes_on_valid_input(trial))
    valid = Counter(trial.case.operation for trial in plain if claim_of(trial) is None)

    def is_ordinary(trial: Trial) -> bool:
        is_bad = claim_of(trial) in CHECKS and not crashes_on_valid_input(trial)
        needs_most = is_bad or trial.case.id in doubtful
        return 2 * counts[crash_of(trial)] > valid[trial.case.operation] * needs_most

    return {trial.case.id for trial in trials if crash_of(trial) and is_ordinary(trial)}
