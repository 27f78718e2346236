"""The specification, the clause lists and the fixtures agree with each other."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

from meanshift_conformance.backends.loading import load
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.errors import CannotJudgeError
from meanshift_conformance.formats.cases import Expectation
from meanshift_conformance.judging.sampling import tail
from meanshift_conformance.judging.schemas import schemas
from meanshift_conformance.registry.algorithms import ALGORITHMS, clauses, variants
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import (
    FIXTURES,
    FOLDERS,
    algorithm_of,
    bundled_cases,
    read_cases,
    size,
)
from meanshift_reference.choices.profile import PROFILES

DOCS = Path(__file__).parents[3] / "docs"
LARGE = 5000


def test_the_pages_and_the_reports_have_the_same_clauses():
    anchored = {
        (page.stem, id)
        for page in (DOCS / "spec").glob("*.md")
        for id in re.findall(r"^### \d+\.\d+ ([A-Z-]+): .* \{#\1\}$", page.read_text(), re.M)
    }
    assert anchored == {(clause.page, clause.id) for clause in clauses().values()}


@pytest.mark.parametrize("clause", clauses().values(), ids=clauses())
def test_each_clause_has_a_rule_a_reason_and_an_example_that_is_a_fixture(clause):
    page = (DOCS / "spec" / f"{clause.page}.md").read_text()
    section = page.split(f"{{#{clause.id}}}")[1].split("\n#")[0]
    assert all(mark in section for mark in ("!!! rule", "**Why.**", "**Example.**"))
    examples = [
        case for case in bundled_cases() if case.id.endswith(f"example/{clause.id.lower()}")
    ]
    assert [clause.id in case.clauses for case in examples] == [True]
    prose, given = " ".join(section.split("**Example.**")[1].split()), examples[0].input
    if rows := re.match(r"Rows ((?:[-\u2212]?[\d.]+, )+[-\u2212]?[\d.]+) (?!and)", prose):
        assert given["X"] == [[float(x)] for x in rows[1].replace("\u2212", "-").split(", ")]
    if h := re.match(r"[^:;]*? with \$h\$ = (\d+(?:\.\d+)?)[ ,:]", prose):
        assert given["bandwidth"] == float(h[1])


def test_each_fixture_cites_clauses_and_says_what_it_exposes():
    # Reading refuses a fixture that cites no clause, or an unknown one.
    for case in read_cases(FIXTURES / name for name in FOLDERS):
        assert set(case.profiles) <= set(ALGORITHMS[algorithm_of(case)].stored_profiles), case.id
        assert len(case.exposes) > 10, case.id
        assert case.expect or case.again or case.laws, case.id


@pytest.mark.parametrize("kind", ["mistakes", "variants"])
def test_no_two_variants_share_an_id(kind):
    assert len(variants(kind)) == sum(len(getattr(one, kind)()) for one in ALGORITHMS.values())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_mistake_has_a_clause_and_a_sentence_of_its_own(algorithm):
    mistakes = ALGORITHMS[algorithm].mistakes().values()
    assert len({mistake.summary for mistake in mistakes}) == len(mistakes)
    for mistake in mistakes:
        assert clauses()[mistake.clause].algorithm == algorithm
        assert mistake.summary.endswith(".")


def test_mistakes_of_two_algorithms_are_not_joined():
    with pytest.raises(CannotJudgeError, match="one algorithm"):
        load("mistake:kmeans-global-seed-ignored+strict-window", None)


def test_an_override_cannot_drop_an_output():
    full, bare = Expectation({"labels": [0], "n_iter": 1}), Expectation({"labels": [0]})
    with pytest.raises(ValueError, match="cannot take away"):
        bundled_cases()[0].expecting({"standard": full, "sklearn": bare})


@pytest.mark.parametrize(
    ("count", "chance", "expected"),
    [(0, 0, 1), (1, 0.5, 51 / 2**50), (50, 0.1, 1e-50), (50, 1, 1), (49, 1, 0)],
)
def test_the_smaller_tail_of_fifty_draws(count, chance, expected):
    assert tail(count, 50, chance) == pytest.approx(expected, rel=1e-10, abs=0)


def test_every_integer_on_the_wire_survives_a_parser_that_has_only_floats():
    for case in bundled_cases():
        integers = re.findall(r"(?<![\d.])\d{16,}(?![\d.e])", json.dumps(case.input))
        assert all(int(digits) <= 2**53 for digits in integers), case.id


def test_small_fixtures_match_the_published_schema():
    validator = jsonschema.Draft202012Validator(json.loads((FIXTURES / "schema.json").read_text()))
    files = [path for path in sorted(FIXTURES.glob("*/*/*.json")) if path.stat().st_size < 800][::4]
    assert len(files) > 100
    for path in files:
        validator.validate(json.loads(path.read_text()))
    assert not validator.is_valid(json.loads(files[0].read_text()) | {"input": {"x": 1}})


def test_the_documented_exchange_matches_the_protocol_schema():
    lines = re.findall(r"^[<>] (\{.*)$", (DOCS / "reference/protocol.md").read_text(), re.M)
    assert len(lines) >= 8
    schema = schemas()["protocol.schema.json"]
    jsonschema.Draft202012Validator.check_schema(schema)
    for line in lines:
        jsonschema.Draft202012Validator(schema).validate(json.loads(line))


def is_about(case, profile):
    """Whether the profile has an answer of its own to it. `standard` has the shared ones."""
    is_first = case.profiles[0] == profile
    return is_first or (profile in case.profiles and profile in case.overrides)


@pytest.mark.parametrize("profile", PROFILES)
def test_the_oracle_passes_the_fixtures_and_refuses_with_the_stated_kind(profile):
    # `.ci/run --whole` puts every case to it under every profile, the dearest ones too.
    runner = Runner.of(PythonBackend(load("reference", profile)))
    runner.sizes.fixed = 300
    cases = [case for case in bundled_cases() if is_about(case, profile)]
    assert len(cases) > 30
    for case in cases:
        expectation = case.expectation(profile)
        must_refuse = expectation and expectation.refusal == "required"
        if must_refuse or size(case) < LARGE:
            trial = runner.run(case)
            assert trial.result.verdict == "pass", trial.result
            assert not must_refuse or trial.answers[0].error == expectation.error, case.id
