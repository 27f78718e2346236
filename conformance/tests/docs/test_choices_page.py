"""The page of choices says what the records hold, and the rules' boxes leave all that to it."""

import re
from pathlib import Path

import pytest

from meanshift_reference.choices.profile import NAMED, PROFILES, STANDARD
from meanshift_reference.choices.record import spelt, steps

SPEC = Path(__file__).parents[3] / "docs/spec"
PAGE = (SPEC / "choices.md").read_text("utf-8")
ONLY_FOR_A_CHOICE = ("KS-GRID", "KS-SNAP")


def entries(table):
    """For each choice, the clause under which it stands and its text on one line."""
    anchors = "flat|estimate" if table == "flat" else table
    text = "".join(re.findall(rf"^## [^\n]*#(?:{anchors})\}}(.*?)(?=^## |\Z)", PAGE, re.M | re.S))
    return {
        entry.partition("`")[0]: (clause, " ".join(entry.split()))
        for clause, section in re.findall(r"\{#([A-Z-]+)\}(.*?)(?=^### |\Z)", text, re.M | re.S)
        for entry in section.split("\n**`")[1:]
    }


@pytest.mark.parametrize("table", NAMED)
def test_each_choice_stands_under_its_clause_with_its_options(table):
    stated, known = entries(table), steps(type(STANDARD.record(table)))
    assert stated.keys() == known.keys()
    for name, (clause, text) in stated.items():
        step = known[name]
        assert clause == step.clause
        assert f"`** is `{spelt(step.standard)}` in `standard`" in text
        others = {spelt(option) for option in step.options if option != step.standard}
        assert set(re.findall(r" - `([^`]+)`(?: \(`\w+`\))*:", text)) == others
        assert step.options or table == "kmeans" or step.allowed in text
        for profile in PROFILES.values():
            value = getattr(profile.record(table), name)
            taken = rf"`{re.escape(spelt(value))}` (\(|in )`{profile.name}`"
            assert value == step.standard or re.search(taken, text)


@pytest.mark.parametrize("page", ["flat", "bandwidth", "kmeans", "kernels", "tracking", "images"])
def test_no_box_names_another_profile_or_a_choice(page):
    text = (SPEC / f"{page}.md").read_text("utf-8")
    words = {name for table in NAMED for name in entries(table) if "_" in name} | set(PROFILES)
    words -= {"standard", "max_iter", "sample_weight"}  # the last two are also parameters
    boxes = re.findall(r'\{#([A-Z-]+)\}\n\n!!! rule "Rule"\n(.*?)(?=^\S|\Z)', text, re.M | re.S)
    assert len(boxes) == text.count("!!! rule")
    for clause, box in boxes:
        assert clause in ONLY_FOR_A_CHOICE or not words & set(re.findall(r"`(\w+)", box))
