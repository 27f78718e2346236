import pytest

from meanshift_conformance.backends.target import Target

pytestmark = pytest.mark.peer


def test_it_fails_just_the_listed_cases(command):
    known = ["--known-failures", Target("scipy").bundled_known_failures]
    run = command("check", "scipy", *known, "--no-cross-check")
    assert run.status == 0, run.out
    assert run.report["summary"]["pass"] >= 250
