"""A statement names all that its claim rests on."""

from types import SimpleNamespace

import pytest

from meanshift_conformance.checks.statement import FEWEST, statement
from meanshift_conformance.formats.protocol import Hello
from meanshift_conformance.formats.verdicts import Result
from meanshift_reference.choices.profile import STANDARD
from meanshift_reference.version import SPEC_VERSION

CLAIM = f"asses the essentials of specification {SPEC_VERSION}, and follows the standard profile"


def passed(operation, is_essential, verdict="pass", algorithm="flat", **fields):
    result = Result(case="", clauses=[], verdict=verdict, algorithm=algorithm, comparisons=[])
    plain = {"design": None, "laws": None, "input": {}, "random_states": None}
    case = SimpleNamespace(operation=operation, is_essential=is_essential, **plain | fields)
    return SimpleNamespace(case=case, result=result)


def statement_of(trials):
    hello = Hello(id=0, protocol=1, spec=SPEC_VERSION, name="", version="", operations={})
    return statement(trials, [], [], STANDARD, hello, [])


@pytest.mark.parametrize(
    ("declared", "options", "expected"),
    [
        ({}, [], f"P{CLAIM}."),
        ({}, ["fast=False", "n=2"], f"Given fast=False and n=2, p{CLAIM}."),
        ({"spec": "1.0"}, [], f"P{CLAIM} under specification 1.0."),
        ({"precision": "float32"}, [], f"At float32, p{CLAIM}."),
        ({"precisions": {"mean_shift": "float32"}}, [], f"At float32 in mean shift, p{CLAIM}."),
    ],
)
def test_options_an_earlier_version_and_a_lower_precision_are_named(declared, options, expected):
    fields = {"id": 0, "protocol": 1, "spec": SPEC_VERSION, "name": "", "version": ""}
    hello = Hello(**fields | declared, operations={})
    trials = [passed("mean_shift", True)] * FEWEST + [passed("estimate_bandwidth", False)]
    assert statement(trials, [], [], STANDARD, hello, options) == expected


def test_no_profile_is_claimed_when_most_exact_cases_are_open():
    trials = [passed("mean_shift", True)] * FEWEST + [passed("mean_shift", False)]
    trials += [passed("mean_shift", False, "inconclusive")] * 2
    assert statement_of(trials) == f"Passes the essentials of specification {SPEC_VERSION}."


def test_a_seeding_that_no_case_judged_is_named():
    trials = [passed("kmeans", is_essential, algorithm="kmeans") for is_essential in (True, False)]
    trials = trials * FEWEST + [passed("kmeans", False, "unsupported", "kmeans", random_states=80)]
    assert statement_of(trials) == f"P{CLAIM}. No case judged how its k-means draws its start."
