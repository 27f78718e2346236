"""An output is checked before the work, and takes the place only of a file of its own kind."""

import itertools
import tomllib
from pathlib import Path

import pytest
from msgspec import structs

from meanshift_conformance.backends.target import Target
from meanshift_conformance.checks.checking import unstarted
from meanshift_conformance.formats.verdicts import Area, Choice
from meanshift_conformance.reports import markdown, profile_file
from meanshift_conformance.tools import file_kinds
from meanshift_reference.choices.profile import parse_profile

ONE_CASE = "--no-cross-check", "--case=example/ms-move"
OPTIONS = [
    "--report",
    "--junit",
    "--markdown",
    "--statement",
    "--write-profile",
    "--write-known-failures",
]
STARTS = "open('started', 'w').close()"
OTHERS = [
    b"# My library\nYears of docs\n",
    b'{"name": "mylib", "version": "1"}',
    b'[project]\nname = "mylib"\n',
    b'<?xml version="1.0"?>\n<testsuites>\n<testsuite name="pytest"/></testsuites>',
    b"meanshift-spec, on mylib 1 (k-means): Passes.\n\nYears of docs\n",
    b"## mylib 1 against specification 1.1\n\n**Conforms.**\n\n# Years of docs\n",
    b"x,y\n1.5,2.5\n",
    bytes(range(256)),
]


@pytest.mark.parametrize("option", OPTIONS)
def test_check_spares_a_file_of_another_kind(command, mock, option):
    for content in OTHERS:
        Path("mine").write_bytes(content)
        run = command("check", *ONE_CASE, option, "mine", *mock(STARTS))
        assert (run.status, Path("mine").read_bytes()) == (2, content)
        assert f"{option} mine would overwrite a file that is not" in run.err
    assert not Path("started").exists()


def test_each_output_of_check_replaces_its_own_kind_and_no_other(command, mock):
    words = [word for option in OPTIONS for word in (option, option[2:])]
    Path("markdown").touch()
    assert command("check", *words, "--", "no-such-program").status == 2
    for _ in range(2):
        assert command("check", *ONE_CASE, *words, *mock()).status == 0
    for option, other in itertools.permutations(OPTIONS, 2):
        assert "would overwrite" in command("check", option, other[2:], *mock()).err


@pytest.mark.parametrize(
    ("source", "output", "status"),
    [
        ("--profile", "--write-known-failures", 2),
        ("--known-failures", "--write-profile", 2),
        ("--write-profile", "--write-known-failures", 2),
        ("--profile", "--write-profile", 0),
        ("--known-failures", "--write-known-failures", 0),
    ],
)
def test_an_input_is_updated_only_as_what_it_is(command, mock, source, output, status):
    Path("p.toml").write_text("format = 1\n")  # a profile, and a list of no failures too
    run = command("check", *ONE_CASE, source, "p.toml", output, "./p.toml", *mock())
    assert run.status == status
    assert status == 0 or Path("p.toml").read_text() == "format = 1\n"


@pytest.mark.parametrize("name", ["file/x", "loop/x", "x" * 300 + "/x"])
@pytest.mark.parametrize("words", ["check --junit", "check --write-profile", "fuzz --out"])
def test_a_name_that_cannot_be_written_is_refused_first(command, mock, words, name):
    Path("file").touch()
    Path("loop").symlink_to("loop")
    run = command(*words.split(), name, *mock(STARTS))
    assert (run.status, "cannot write" in run.err, Path("started").exists()) == (2, True, False)


def test_fuzz_shows_what_it_found_though_its_folder_is_gone(command, mock):
    body = "open('found', 'w').close(); return output(centers=[], labels=[])"
    run = command("fuzz", "--seed=0", "--examples=3", "--out=found", *mock(body))
    assert (run.status, "fuzz/mean_shift-" in run.out, "cannot write" in run.err) == (2, True, True)


def test_export_writes_nothing_if_it_would_replace_another_file(command):
    assert command("export", "out", ONE_CASE[1]).status == 0
    assert command("export", "out", ONE_CASE[1]).status == 0
    Path("out/example/ms-move.json").unlink()
    Path("out/fixture.schema.json").write_text("{}")
    assert "would overwrite" in command("export", "out", ONE_CASE[1]).err
    assert not Path("out/example/ms-move.json").exists()


def test_a_profile_keeps_what_was_written_during_the_run(command, mock):
    meanwhile = 'format = 1\n[flat]\nmerge_edge = "open"\n[kmeans]\ntie = "highest"\n'
    Path("p.toml").write_text("format = 1\n")
    adapter = mock(f"open('p.toml', 'w').write({meanwhile!r})")
    assert command("check", *ONE_CASE, "--write-profile=p.toml", *adapter).status == 0
    assert Path("p.toml").read_text() == meanwhile


def report_of(**found):
    rows = [Choice("flat", name, "", "X", f'"{value}"', "", "") for name, value in found.items()]
    return structs.replace(unstarted(Target("x"), ""), choices=rows, areas=[Area("flat", "", {})])


@pytest.mark.parametrize(
    "lines",
    [
        '[flat] # a\nmerge_edge = "open" # b\n# c\nlabel_ties = "any"\n[kmeans]\ntie = "highest"',
        'flat.merge_edge = "open" # a\nkmeans.tie = "highest" # b\nflat.label_ties = "any" # c',
        'flat.merge_edge = "open" # a\nflat.label_ties = "any" # b\n[kmeans] # c\ntie = "highest"',
        'flat = {merge_edge = "open", label_ties = "any"} # a\n# b\nkmeans.tie = "highest" # c',
        'kmeans.tie = "highest" # a\n# b\nflat.merge_edge = "open" # c',
        'kmeans.tie = "highest" # a\n# b\n# c',
        '# a\n[kmeans] # b\ntie = "highest" # c',
    ],
)
@pytest.mark.parametrize("found", [{}, {"window_edge": "open", "label_ties": "any"}])
def test_a_profile_is_updated_in_any_spelling_and_keeps_every_comment(lines, found):
    text = f"format = 1\n{lines}"
    written = profile_file.render(report_of(**found), text, parse_profile("", text))
    expected = parse_profile("", 'format = 1\nkmeans.tie = "highest"').with_values("flat", found)
    assert parse_profile("", written) == expected
    assert all(comment in written for comment in ("# a", "# b", "# c"))


def test_a_line_that_a_run_wrote_goes_when_the_choice_is_standard_again():
    text = profile_file.render(report_of(window_edge="open"))
    written = profile_file.render(report_of(), text, parse_profile("", text))
    assert tomllib.loads(written) == {"format": 1, "flat": {}}


def test_a_statement_with_a_table_is_known_again(tmp_path):
    report = structs.replace(report_of(window_edge="open"), statement="Passes.")
    (tmp_path / "claim.md").write_text(markdown.statement(report))
    assert file_kinds.STATEMENT.why_not(tmp_path / "claim.md") == ""
