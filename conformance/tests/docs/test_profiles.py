"""The page on profiles says what the records hold."""

from pathlib import Path

import pytest

from meanshift_reference.choices.claims import Claims
from meanshift_reference.choices.profile import PROFILES
from meanshift_reference.choices.record import steps

SPEC = Path(__file__).parents[3] / "docs/spec"
PAGE = (SPEC / "profiles.md").read_text("utf-8")


@pytest.mark.parametrize("name", [name for name in PROFILES if name != "standard"])
def test_each_built_in_profile_has_its_row(name):
    choices = ", ".join(f"`{line}`" for line in PROFILES[name].as_text().splitlines()[1:])
    rows = [line for line in PAGE.splitlines() if line.startswith(f"| `{name}` |")]
    assert [row for row in rows if row.endswith(f"| {choices} |")], (
        f"| `{name}` | ... | {choices} |"
    )


def test_each_claim_has_its_row():
    for step in steps(Claims).values():
        assert f"| `{step.name}` |" in (SPEC / "conformance.md").read_text("utf-8")
