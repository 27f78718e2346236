from pathlib import Path

import numpy as np
import pytest

from meanshift_conformance.running.suite import FIXTURES
from meanshift_conformance.tools.exploring.explanation import Explanation
from meanshift_reference import MeanShift
from meanshift_reference.choices.flat import PROFILES

# With h = 1.25 the seeds end at 0.5, 1, 1.5 and 10, with windows of 2, 3, 2 and 1 rows.
LINE = "x\n0\n1\n2\n10\n"


@pytest.fixture
def explain(run):
    def explain(*options):
        said = run("explain", "-", "--bandwidth", 1.25, *options, input=LINE).stdout
        return " ".join(said.split())

    return explain


def test_a_row_whose_mode_is_suppressed(explain):
    said = explain("--row", 0)
    for part in [
        "Row 0 (line 2), at (x = 0), has the label 0.",
        "window x shift start 0 1 2 0.5 0.5 2 2 0.5 0 It stops",
        "intensity 2 and rank 3 of 4",
        "suppressed by centre 0, at a distance of 0.5",
        "Centre 0 comes from seed 1",
        "0.25 MS-WINDOW row 1 is inside the window of seed 0 at move 1",
        "0.75 MS-SUPPRESS centre 0 suppresses the mode of rank 3",
        "1 MS-RANK ranks 2 and 3 tie",
        "9 MS-LABEL centre 0 is taken before centre 1",
    ]:
        assert part in said
    assert explain("--line", 2) == said


def test_the_ranking(explain):
    said = explain()
    assert "1 1 3 kept as centre 0, with 3 rows 2 1.5 2 suppressed by centre 0" in said
    assert "Labels: 0 0 0 1" in said


def test_bin_seeds_given_seeds_and_noise(explain, write):
    assert "The row is not a seed" in explain("--bin-seeding", "--row", 1)
    said = explain("--seeds", write([[1.1], [50]]), "--no-cluster-all", "--row", 3)
    assert "2 seeds (given)" in said
    assert "at (x = 10), is noise" in said
    assert "7.75 MS-NOISE" in said
    assert "run out of moves" in explain("--max-iter", 1, "--row", 0)


@pytest.mark.parametrize("options", [[], ["--pca", 1]])
def test_positions_have_the_names_and_units_of_the_file(run, faithful, options):
    center = run("cluster", faithful, "--json", *options)["centers"][0]
    said = run("explain", faithful, "--row", 0, "--plot", "row.svg", *options).stdout
    assert "at (eruptions = 3.6, waiting = 79), has the label 0" in said
    assert f"is 0, at (eruptions = {center[0]:.6g}, waiting = {center[1]:.6g})" in said


def test_a_fixture_by_id_or_file(run):
    name = "window/row-on-the-boundary"
    said = run("explain", name, "--row", 0).stdout
    assert "0 MS-WINDOW row 1 is inside" in " ".join(said.split())
    assert run("explain", FIXTURES / "flat" / f"{name}.json", "--row", 0).stdout == said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("window/row-on-the-boundry", "did you mean window/row-on-the-boundary"),
        ("window/row-on-the-boundary --row 2", "from 0 to 1"),
        ("window/row-on-the-boundary --bandwidth 2", "does not apply to a fixture"),
        ("window/row-on-the-boundary --line 1", "is for a data file"),
        ("estimate/euclidean", "flat mean shift only"),
    ],
)
def test_errors(run, arguments, message):
    assert message in run("explain", *arguments.split(), status=2).stderr


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("bin_seeding", [False, True])
def test_every_story_matches_the_whole_fit(profile, bin_seeding):
    points = np.random.default_rng(0).integers(0, 9, (25, 2)).astype(float)
    rules = MeanShift(bin_seeding=bin_seeding, cluster_all=False, profile=profile).rules(2.0, 2)
    fit, explanation = rules.fit(points), Explanation(rules, points)
    for row in range(len(points)):
        story = explanation.story(row)
        assert story.label == fit.labels[row]
        assert story.label in (-1, story.nearest[0][0])
        assert (story.founder.positions[-1] == fit.centers[story.nearest[0][0]]).all()
        if story.own:
            assert (story.own.positions[-1] == fit.climbs.ends[story.own.seed]).all()
            assert explanation.fate(fit.centers[story.own.fate.center]).rank <= story.own.fate.rank


@pytest.mark.parametrize("columns", ["1", "1,2"])
def test_the_plot_has_the_path(run, faithful, columns):
    run("explain", faithful, "--columns", columns, "--row", 5, "--plot", "path.svg")
    assert "path of seed 5" in Path("path.svg").read_text()


def test_a_profile_whose_labels_follow_the_climb_is_refused(command):
    Path("rows.csv").write_text("0\n1\n9\n")
    Path("own.toml").write_text('format = 1\nflat.labels = "climb"')
    run = command("explain", "rows.csv", "--bandwidth", 2, "--row", 1, "--profile", "own.toml")
    assert (run.status, "whose labels is not the standard one" in run.err) == (2, True)
