import pytest

from meanshift_conformance.backends.target import Target

pytestmark = pytest.mark.peer


def test_it_fails_just_the_listed_cases(command):
    run = command("check", "sklearn", "--known-failures", Target("sklearn").bundled_known_failures)
    assert run.status == 0, run.out
    assert run.report["summary"]["pass"] >= 600
