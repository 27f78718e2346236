"""Run the whole of `check` on backends that misbehave: python -m conformance.authoring.misbehaving

Each backend is drawn from a seed: the oracle with some options hidden, whose answers to some inputs
are spoilt. Whatever it does, `check` must reach a verdict and write every kind of report.
"""

import contextlib
import io
import random
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
import msgspec
import numpy as np

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.backends.target import Target
from meanshift_conformance.checks.advice import OWN_FAULT
from meanshift_conformance.checks.checking import Check
from meanshift_conformance.formats import json_text
from meanshift_conformance.formats.cases import Json
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.registry.essentials import NEEDS
from meanshift_conformance.reports import junit, markdown, terminal
from meanshift_conformance.running.suite import bundled_cases, is_small


def _changing(name: str, change: Callable[[Any], Any]) -> Callable[[Json], Answer]:
    return lambda output: Answer(json_text.spell(output | {name: change(output.get(name))}))


def _centers(change: Callable[[Any], Any]) -> Callable[[Json], Answer]:
    return _changing("centers", lambda centers: change(np.array(centers, float)).tolist())


SPOILERS: dict[str, Callable[[Json], Answer]] = {
    "shifted centres": _centers(lambda centers: centers + 0.5),
    "slightly shifted centres": _centers(lambda centers: centers * (1 + 1e-6)),
    "huge centres": _centers(lambda centers: centers * 1e300),
    "NaN centres": _centers(lambda centers: centers * np.nan),
    "centres at the origin": _centers(np.zeros_like),
    "no centres": _centers(lambda centers: centers[:0]),
    "a missing centre": _centers(lambda centers: centers[1:]),
    "doubled centres": _centers(lambda centers: np.vstack([centers, centers])),
    "narrow centres": _centers(lambda centers: centers[..., 1:]),
    "text for centres": _changing("centers", lambda _: "centres"),
    "labels from 1": _changing("labels", lambda labels: [label + 1 for label in labels]),
    "all labels 0": _changing("labels", lambda labels: [0] * len(labels)),
    "all labels -1": _changing("labels", lambda labels: [-1] * len(labels)),
    "a missing label": _changing("labels", lambda labels: labels[1:]),
    "no passes": _changing("n_iter", lambda _: 0),
    "endless passes": _changing("n_iter", lambda _: 2**31),
    "a negative inertia": _changing("inertia", lambda _: -1.0),
    "an empty output": lambda _: Answer({}),
    "a refusal": lambda _: Answer(error="refused", message="no"),
    "an error": lambda _: Answer(error="internal", message="KeyError: 'no'"),
}
OCCASIONS: dict[str, Callable[[Json], bool]] = {
    "always": lambda given: True,
    "on one input in five": lambda given: zlib.crc32(msgspec.json.encode(given)) % 5 == 0,
    "past five rows": lambda given: len(given["X"]) > 5,
    "with options": lambda given: len(given) > 3,
}


class Misbehaving(PythonBackend):
    def __init__(self, seed: int) -> None:
        super().__init__(load("reference", None))
        draw = random.Random(seed)
        self.operation = list(NEEDS)[seed % len(NEEDS)]
        share = draw.choice([0, 0.5, 1])
        options = [
            option
            for option in self.hello.operations[self.operation]
            if option == NEEDS[self.operation] or draw.random() < share
        ]
        self.hello = msgspec.structs.replace(self.hello, operations={self.operation: options})
        spoilers = draw.sample(list(SPOILERS), draw.randint(1, 2))
        self.habits = {spoiler: draw.choice(list(OCCASIONS)) for spoiler in spoilers}

    def ask(self, operation: str, given: Json, timeout: float = 0) -> Answer:
        answer = super().ask(operation, given)
        for spoiler, occasion in self.habits.items():
            if answer.output and answer.output.get("centers") and OCCASIONS[occasion](given):
                with np.errstate(all="ignore"):
                    return SPOILERS[spoiler](answer.output)
        return answer


@dataclass(frozen=True)
class Drawn(Target):
    seed: int = 0

    def open(self) -> Any:
        return Misbehaving(self.seed)


def faults(seed: int, every: int = 1) -> list[str]:
    """What `check` did wrong. With `every` above 1 it runs that share of the small cases."""
    operation = Misbehaving(seed).operation
    cases = [case for case in bundled_cases() if case.operation == operation]
    if every > 1:
        cases = [*filter(is_small, cases)][seed % every :: every]
    report = Check(Drawn("misbehaving", seed=seed), cases, cross_check=False).run()
    for render in json_text.readable, junit.render, markdown.render, markdown.statement:
        render(report)
    with contextlib.redirect_stdout(io.StringIO()):
        terminal.show(report, verbose=True)
    found = [note for note in report.notes if note.startswith(OWN_FAULT)]
    in_findings = {case for finding in report.findings for case in finding.cases}
    failures = [result.case for result in report.results if result.is_failure]
    found += [
        f"{case} failed, and is in no finding" for case in failures if case not in in_findings
    ]
    if failures and report.status != 1:
        found.append(f"cases failed, and the status is {report.status}")
    return found


@click.command()
@click.option("--seeds", nargs=2, default=(0, 12), help="The first seed, and the end.")
@click.option("--every", default=1, help="Run one small case in so many, in place of all cases.")
def main(seeds: tuple[int, int], every: int) -> None:
    status = 0
    for seed in range(*seeds):
        backend, found = Misbehaving(seed), faults(seed, every)
        click.echo(f"{seed} {backend.operation} {backend.habits}: {found[:3] or 'reported'}")
        status |= bool(found)
    sys.exit(status)


if __name__ == "__main__":
    main()
