"""A list of known failures excuses what it was written for, and nothing else."""

import tomllib
from pathlib import Path

import pytest
from msgspec import structs

from meanshift_conformance.backends.target import Target
from meanshift_conformance.errors import CannotJudgeError
from meanshift_conformance.formats.protocol import Answer
from meanshift_conformance.formats.verdicts import Comparison, Result
from meanshift_conformance.known_failures.entries import KnownFailure, KnownFailures
from meanshift_conformance.running import pins
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import FIXTURES, example_of
from meanshift_conformance.testing import conformance_tests

pytestmark = pytest.mark.slow
WINDOW, MOVE = "example/ms-window", "example/ms-move"
CASES = ["--no-cross-check", "--case", WINDOW, "--case", MOVE]
WRITE, HOLD = ["--write-known-failures", "known.toml"], ["--known-failures", "known.toml"]


def on_two_rows(statement):
    return f"if X == [[0], [1]]: {statement}"


def centers(value):
    return on_two_rows(f"return output(centers={value}, labels=[0, 0], n_iter=2)")


WRONG, CRASH = centers([[0.6]]), on_two_rows("os._exit(3)")
WAYS = {
    "wrong: centers 1 ~0.60000": WRONG,
    "wrong: centers 1 ~0.70000": centers([[0.7]]),
    "wrong: n_iter 3": on_two_rows("return output(centers=[[0.5]], labels=[0, 0], n_iter=3)"),
    "not finite": centers([["NaN"]]),
    "malformed": centers([0.5]),
    "crashes": CRASH,
    "raises": on_two_rows("return {'error': 'internal'}"),
    "refuses": on_two_rows("return {'error': 'refused'}"),
}


def result_of(words):
    with Target(words[1:]).open() as backend:
        return Runner.of(backend).run(example_of("MS-WINDOW")).result


def listed():
    return tomllib.loads(Path("known.toml").read_text())["failure"]


def test_each_way_to_fail_has_a_pin_that_excuses_no_other(mock):
    results = [result_of(mock(body)) for body in WAYS.values()]
    assert [result.how for result in results] == list(WAYS)
    for pin in WAYS:
        entry = KnownFailure("Mine.", {WINDOW: pin})
        assert [result.how for result in results if entry.covers(result)] == [pin]


@pytest.mark.parametrize("value", [0.600005, 0.999995, 1.0, 1e-300, 1e300, -7.00005, 0.0])
def test_a_pin_survives_noise_at_a_rounding_boundary(value):
    def how(center):
        shown = {"centers": [[value / 2 or 1]]}, {"centers": [[center]]}
        wrong = Comparison("centres", "fail", "MS-MOVE", "", *shown)
        return pins.how_it_fails(example_of("MS-MOVE"), [Answer(shown[1])], [wrong])

    noise = (abs(value) or 1) * 1e-7
    assert pins.allows(how(value - noise), how(value + noise))
    assert pins.allows(how(value + noise), how(value - noise))
    assert not pins.allows(how(value), how(value + 1e5 * noise))


@pytest.mark.parametrize(
    ("reason", "pattern", "body", "is_excused"),
    [
        ("the backend exited early with status 3", WINDOW, CRASH, True),
        ("the backend exited early with status 3", WINDOW, WRONG, False),
        ("It panics on two rows.", WINDOW, WRONG, False),
        ("It answers wrongly or crashes.", WINDOW, WRONG, True),
        ("the centres differ", WINDOW, WRONG, True),
        ("the centres differ", WINDOW, WAYS["not finite"], False),
        ("the centres differ", WINDOW, CRASH, False),
        ("Not looked into yet.", "*", WRONG, True),
        ("Not looked into yet.", "*", CRASH, False),
        ("Not looked into yet.", "example/ms-w*", CRASH, True),
    ],
)
def test_an_entry_without_pins_goes_by_its_reason(mock, reason, pattern, body, is_excused):
    assert KnownFailure(reason, [pattern]).covers(result_of(mock(body))) == is_excused


def test_a_misspelt_pin_is_refused(tmp_path):
    (tmp_path / "k").write_text('format = 2\n[[failure]]\nreason = "r"\ncases.a = "crash"')
    with pytest.raises(CannotJudgeError, match="'crash' is not one of crashes"):
        KnownFailures.read(tmp_path / "k")


@pytest.mark.parametrize(
    ("body", "hello", "complaint"),
    [
        (centers([[0.7]]), {}, "0.6 has become 0.7"),
        (on_two_rows("return {'error': 'unsupported'}"), {}, f"{WINDOW} is now unsupported"),
        (f"{WRONG}\nreturn {{'error': 'unsupported'}}", {}, f"it declines {MOVE}, and did not"),
        (WRONG.replace(", n_iter=2", ""), {}, "no longer gives `n_iter`"),
        (WRONG, {"operations": {"mean_shift": ["bandwidth"]}}, "no longer takes tol"),
        (WRONG, {"precision": "float32"}, "is judged in float32"),
    ],
)
def test_a_written_list_fails_when_less_is_true(command, mock, body, hello, complaint):
    offers = {"operations": {"mean_shift": ["bandwidth", "tol"]}}
    assert command("check", *CASES, *WRITE, *mock(WRONG, **offers)).status == 1
    assert command("check", *CASES, *HOLD, *mock(WRONG, **offers)).status == 0
    run = command("check", *CASES, *HOLD, *mock(body, **offers | hello))
    assert run.status == 1
    assert complaint in " ".join(run.report["stale"])


def test_a_list_holds_the_outputs_of_cases_that_pass(command, mock):
    right, one = centers([[0.5]]), ["--no-cross-check", "--case", WINDOW]
    assert command("check", *one, *WRITE, *mock(right)).status == 0
    run = command("check", *one, *HOLD, *mock(right.replace(", n_iter=2", "")))
    assert (run.status, run.report["stale"]) == (1, ["mean_shift no longer gives `n_iter`"])


def test_a_case_that_was_declined_may_be_declined_again(command, mock):
    declines = mock(f"{WRONG}\nreturn {{'error': 'unsupported'}}")
    command("check", *CASES, *WRITE, *declines)
    command("check", "--no-cross-check", "--case", WINDOW, *WRITE, *declines)
    assert command("check", *CASES, *HOLD, *declines).status == 0


COVERED = f"""format = 2
[[failure]]
reason = "r"
cases."{WINDOW}" = "wrong"
[coverage."--case {MOVE} --case {WINDOW}".mean_shift]
cases = 2
options = "bandwidth tol"
outputs = "centers labels n_iter"
"""


@pytest.mark.parametrize(
    ("body", "hello", "complaint"),
    [
        (f"{WRONG}\nreturn {{'error': 'unsupported'}}", {}, "takes 1 cases, and took 2"),
        (WRONG.replace(", n_iter=2", ""), {}, "no longer gives `n_iter`"),
        (WRONG, {"operations": {"mean_shift": ["bandwidth"]}}, "no longer takes tol"),
        (WRONG, {"precision": "float32"}, "is judged in float32"),
    ],
)
def test_a_released_lists_coverage_still_holds(command, mock, body, hello, complaint):
    offers = {"operations": {"mean_shift": ["bandwidth", "tol"]}}
    Path("known.toml").write_text(COVERED)
    assert command("check", *CASES, *HOLD, *mock(WRONG, **offers)).status == 0
    run = command("check", *CASES, *HOLD, *mock(body, **offers | hello))
    assert complaint in " ".join(run.report["stale"])
    command("check", *CASES, *WRITE, *mock(body, **offers | hello))
    assert "coverage" not in Path("known.toml").read_text()
    assert command("check", *CASES, *HOLD, *mock(body, **offers | hello)).status == 0


OLD = f"""# top
format = 1

[[failure]]
# ticket
reason = "Mine."
clauses = ["MS-WINDOW"]
cases = [
    # remark
    "{WINDOW}",  # inline
]

[[failure]]
reason = "Only for fuzz."
cases = []
mistakes = ["strict-window"]
"""


def test_a_listed_fault_hides_no_other_in_the_same_answer(command, mock):
    command("check", *CASES, *WRITE, *mock(WRONG))
    assert command("check", *CASES, *HOLD, *mock(WRONG.replace("[0, 0]", "[0, -1]"))).status == 1


def test_the_values_in_a_released_lists_pins_still_hold(command, mock):
    pin = f'cases."{WINDOW}" = "wrong: centers 1 ~0.60000"'
    Path("known.toml").write_text(f'format = 2\n[[failure]]\nreason = "r"\n{pin}\n')
    assert command("check", *CASES, *HOLD, *mock(WRONG)).status == 0
    assert command("check", *CASES, *HOLD, *mock(centers([[0.7]]))).status == 1


def test_the_pytest_helper_fails_a_changed_choice_that_no_case_shows(tmp_path):
    for name, limit in ("declared", 1000), ("real", 600):
        (tmp_path / f"{name}.toml").write_text(f"format = 1\n[flat]\nmax_iter = {limit}\n")
    (tmp_path / "lib.py").write_text(
        "import meanshift_reference\n"
        "class MeanShift(meanshift_reference.MeanShift):\n"
        "    def __init__(self, bandwidth=1.0):\n"
        f"        super().__init__(bandwidth, profile={str(tmp_path / 'real.toml')!r})\n"
    )
    files = [str(FIXTURES / f"flat/{id}.json") for id in (WINDOW, MOVE)]
    test = conformance_tests(str(tmp_path / "lib.py"), tmp_path / "declared.toml", fixtures=files)
    test(example_of("MS-WINDOW"))
    with pytest.raises(pytest.fail.Exception, match="CHOICE"):
        test(None)


def test_a_released_list_is_pinned_in_place_with_its_comments(command, mock):
    Path("known.toml").write_text(OLD)
    run = command("check", *CASES, *HOLD, *WRITE, *mock(WRONG))
    assert (run.status, "--write-known-failures" in run.out) == (0, True)
    text = Path("known.toml").read_text()
    assert all(f"# {word}" in text for word in ("top", "ticket", "remark", "inline"))
    assert [(entry["reason"], entry["cases"]) for entry in listed()] == [
        ("Mine.", {WINDOW: "wrong"}),
        ("Only for fuzz.", []),
    ]
    command("check", *CASES, *WRITE, *mock(WRONG))
    assert Path("known.toml").read_text() == text


@pytest.mark.parametrize("body", ["os._exit(3)", "return {'error': 'unsupported'}", CRASH])
def test_a_reason_outlasts_a_broken_build_and_goes_with_its_fault(command, mock, body):
    Path("known.toml").write_text(OLD)
    for each in WRONG, body, body, WRONG:
        command("check", *CASES, *WRITE, *mock(each))
        assert (listed()[0]["reason"], [*listed()[0]["cases"]]) == ("Mine.", [WINDOW])
    assert command("check", *CASES, *HOLD, *mock(WRONG)).status == 0
    command("check", *CASES, *WRITE, *mock())
    assert "Mine." not in Path("known.toml").read_text()


@pytest.mark.parametrize(
    "text", ["", "format = 1\nfailure = []\n", 'failure = [{reason = "r", cases = []}]']
)
def test_a_list_that_was_empty_can_be_filled(command, mock, text):
    Path("known.toml").write_text(text)
    for body, ids in ("pass", []), (WRONG, [WINDOW]), ("pass", []):
        command("check", *CASES, *WRITE, *mock(body))
        entries = KnownFailures.read(Path("known.toml")).failure
        assert [id for entry in entries for id in entry.cases] == ids


def test_the_pytest_helper_holds_the_list_too(command, mock):
    files = [str(FIXTURES / f"flat/{id}.json") for id in (WINDOW, MOVE)]
    sources = [word for file in files for word in ("--fixtures", file)]
    command("check", "--no-cross-check", *sources, *WRITE, *mock(WRONG))

    def outcomes(body):
        test = conformance_tests(mock(body)[1:], known_failures="known.toml", fixtures=files)
        for case in example_of("MS-WINDOW"), None:  # the second is the test of the whole run
            try:
                yield test(case)
            except pytest.fail.Exception as outcome:
                yield type(outcome).__name__

    assert [*outcomes(WRONG)] == ["XFailed", None]
    assert [*outcomes(centers([[0.7]]))] == ["Failed", "Failed"]
    assert [*outcomes(on_two_rows("return {'error': 'unsupported'}"))] == ["Failed", "Failed"]


@pytest.mark.parametrize(("seed", "is_stale"), [({}, False), ({"random_state": 1}, True)])
def test_a_case_that_fails_by_chance_may_pass(seed, is_stale):
    case = structs.replace(example_of("KM-UPDATE"), input={"X": [[0]], "n_clusters": 1} | seed)
    wrong = Comparison("centres", "fail", "KM-UPDATE")
    pin = pins.how_it_fails(case, [Answer({"centers": [[1]]})], [wrong])
    known = KnownFailures(2, failure=[KnownFailure("Mine.", {case.id: pin, "other": pin})])
    passed = Result(case=case.id, clauses=[], verdict="pass", algorithm="kmeans", comparisons=[])
    assert bool(known.now_passing([passed])) == is_stale


def test_an_errors_words_leave_out_what_changes_from_run_to_run():
    message = "cannot read /tmp/tmpab3x/model or C:\\Temp\\q at 0x7fa3, in row 3 of I/O"
    assert pins.words_of(message) == "cannot read or at in row of I O"
