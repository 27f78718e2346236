"""The site's generators. `mkdocs build --strict` tests the links and the navigation."""

import hashlib
import importlib
import json
import re
from pathlib import Path

import markdown
import pytest

from meanshift_conformance.registry.algorithms import variants
from meanshift_reference.version import SPEC_VERSIONS

DOCS = Path(__file__).parents[3] / "docs"
CHECKSUMS = {"1.0": "54a5ecbfd278ac03", "1.1": "6dd8184593fc96b7"}


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.syspath_prepend(DOCS / "hooks")
    monkeypatch.delenv("SITE_URL", raising=False)
    monkeypatch.delenv("REPO_URL", raising=False)
    return importlib.import_module


@pytest.fixture
def specification():
    return {f"spec/{path.name}": path.read_text("utf-8") for path in DOCS.glob("spec/*.md")}


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("<!-- generated: table -->\n<!--generated: tabel-->", "which nothing generates"),
        ("<!-- generated: table -->\n<!-- figure climb -->", "which nothing generates"),
        ("The block is gone.", "no page has"),
    ],
)
def test_a_missing_block_fails_the_build(hook, page, complaint):
    with pytest.raises(ValueError, match=complaint):
        hook("pages").check_blocks({"page.md": page}, {"generated: table": str})


def test_an_empty_block_fails_the_build(hook):
    with pytest.raises(ValueError, match="came out empty"):
        hook("pages").filled("<!-- generated: table -->", {"generated: table": lambda: "\n"})


@pytest.mark.parametrize(
    ("page", "heading", "complaint"),
    [
        ("spec/flat.md", "{#MS-WINDOW}", "does not state the rule MS-WINDOW"),
        ("spec/rounding.md", "{#RD-TIERS}", "has a rule with no id"),
    ],
)
def test_a_rule_that_cannot_be_cited_fails_the_build(hook, specification, page, heading, complaint):
    specification[page] = specification[page].replace(heading, "")
    with pytest.raises(ValueError, match=complaint):
        hook("clause_pages").annotated(specification)


def test_the_search_knows_each_kind_of_id(hook, specification):
    places = json.loads(hook("lookup").index(specification))
    assert places["Rule"]["MS-SUPPRESS"] == "spec/flat.html#MS-SUPPRESS"
    assert places["Rule"]["RD-KMEANS"] == "spec/kmeans.html#RD-KMEANS"
    assert places["Case"]["example/ms-move"] == "clauses/MS-MOVE.html#example_ms-move"
    assert places["Mistake"]["strict-window"] == "mistakes.html#strict-window"
    assert places["Library"]["sklearn"] == "libraries/scikit-learn.html"
    assert len(set(places["Case"].values())) == len(places["Case"])


def test_code_is_the_only_markup_in_a_table_cell(hook):
    markup = hook("markup")
    cell = markup.prose("`a|b` is <b>*x*</b> |\n [y](z) (https://example.org/a_b).")
    html = markdown.markdown(markup.table(["Cell"], [[cell]]), extensions=["tables"])
    assert html.count("<td>") == 1
    assert "<code>a|b</code> is &#60;b&#62;&#42;x&#42;" in html
    assert html.count("<a ") == 1
    assert '(<a href="https://example.org/a_b">example.org</a>).' in html


@pytest.mark.parametrize("version", SPEC_VERSIONS[:-1])
def test_an_earlier_version_is_as_it_was_released(version):
    """Only a link's target may be mended, when the page that it leads to has moved."""
    text = "".join(path.read_text("utf-8") for path in sorted(DOCS.glob(f"spec/{version}/*.md")))
    words = re.sub(r"\]\([^)]*\)", "]", text)
    assert hashlib.sha256(words.encode()).hexdigest()[:16] == CHECKSUMS[version]


@pytest.mark.parametrize(("version", "corrected"), [("1.0", ["MS-TYPES", "MS-AUTO"]), ("1.1", [])])
def test_a_cited_rule_shows_its_version_and_any_later_correction(hook, version, corrected):
    versions, path = hook("versions"), f"spec/{version}/flat.md"
    text = versions.stamped((DOCS / path).read_text("utf-8"), versions.version_of(path))
    assert text.count(f'!!! rule "Rule, in version {version}"') == text.count("!!! rule") == 26
    assert re.findall(r'\{#(.*)\}\n\n!!! warning ".*"\n +\[Version 1\.1\]', text) == corrected


def test_a_sound_design_is_not_listed_as_a_mistake(hook, monkeypatch):
    listed = [variants("mistakes")[id] for id in ("strict-window", "window-bandwidth-not-squared")]
    monkeypatch.setattr(hook("evidence"), "mistakes", lambda: [(one, "case") for one in listed])
    page = hook("clause_pages").pages()["clauses/MS-WINDOW.md"]
    mistakes, sound = page.partition("## Mistakes")[2].split("## Other sound designs")
    assert ("strict-window" in mistakes, "strict-window" in sound) == (False, True)
    assert "window-bandwidth-not-squared" in mistakes


def test_a_new_version_needs_the_text_of_the_last(hook, monkeypatch):
    versions = hook("versions")
    monkeypatch.setattr(versions, "SPEC_VERSIONS", (*versions.SPEC_VERSIONS, "9.9"))
    with pytest.raises(ValueError, match="is not in docs/spec"):
        versions.permanent({})


def test_a_published_site_must_have_its_downloads(hook, monkeypatch, tmp_path):
    installing = hook("installing")
    monkeypatch.setattr(installing, "DOCS", tmp_path)
    assert "](" not in installing.downloads()
    monkeypatch.setenv("SITE_URL", "https://example.org/sub/")
    with pytest.raises(ValueError, match="needs its downloads"):
        installing.downloads()
    (tmp_path / "downloads").mkdir()
    for name in "a.whl", "fixtures-accord.zip":
        (tmp_path / "downloads" / name).touch()
    assert "pip install https://example.org/sub/downloads/a.whl" in installing.downloads()
    assert re.search(r"fixtures-accord.zip\).*porting Accord.NET 3.8, and", installing.downloads())
