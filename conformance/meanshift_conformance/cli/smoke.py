"""meanshift-spec smoke"""

import sys
from typing import TYPE_CHECKING

import click

from .options import TargetCommand, target_options

if TYPE_CHECKING:
    from ..backends.target import Target


@click.command(cls=TargetCommand)
@target_options
def smoke(target: "Target", timeout: float) -> None:
    """Try an adapter's handshake and one case.

    Exit status: 0 all is well, 1 something is wrong, 2 no handshake or nothing to try.
    """
    import json

    from ..errors import CannotJudgeError
    from ..judging.operations import operations
    from ..reports.console import say
    from ..reports.wording import failure_text, one_line
    from ..running.runner import Runner
    from ..running.suite import bundled_cases, example_of

    with target.open() as backend:
        runner = Runner.of(backend, target.profile, target.precision, timeout)
        hello = backend.start()
        name = f"{hello.name} {hello.version}".strip()
        about = f"{name}, {runner.profile.name} profile, {runner.precision}"
        say(f"Handshake: {one_line(about)}", "green")
        # No choice changes the answer to an essential.
        simplest = {c.operation: c for c in bundled_cases() if c.id.endswith("/answer/simplest")}
        first = [
            simplest.get(op.name) or example_of(op.main_clause, runner.profile.name)
            for op in operations().values()
            if op.name in hello.operations
        ]
        if not first:
            raise CannotJudgeError("the hello lists none of " + ", ".join(operations()))
        case = next((case for case in first if not runner.lacks(case)), first[0])
        trial, lacking = runner.run(case), runner.lacks(case)
    say("Request:   " + json.dumps({"id": 1, "op": case.operation, "input": case.input}))
    if trial.result.is_failure:
        say(failure_text(trial.result))
    elif trial.result.verdict != "pass":
        hint = "; list that option in the hello" * bool(lacking)
        raise CannotJudgeError(
            f"{case.id} cannot be tried: {trial.result.comparisons[0].summary}{hint}"
        )
    else:
        say("Output:    " + json.dumps(trial.answers[0].output))
    if trial.result.is_failure:
        sys.exit(1)
    say(f"The adapter works. Next: {target.command_line('check', '--essentials')}", "bold green")
