"""What changes in the laws for a library whose fits give labels and no centres."""

from dataclasses import replace

from ...formats.cases import Case, Design, Json
from .fits import BrokenLawError, has_centers

NEEDS_CENTERS = "it gives only labels, and this case needs centres"
ONLY_SOMETIMES = "it gives `centers` with some answers, and not with others"
OF_CENTERS = ("ES-MEAN", "ES-MODE", "ES-REPEATS")


def hold_form(design: Design, given: Json, output: Json) -> None:
    """A library gives centres in every answer, or in none."""
    if output.get("labels") and has_centers(output) == design.labels_only:
        expected, got = "`centers` in every answer, or in none", f"the outputs {', '.join(output)}"
        raise BrokenLawError("ES-SHAPE", ONLY_SOMETIMES, expected, got, given)


def is_about_centres(case: Case) -> bool:
    """Whether labels cannot show what the case was written for. The other laws still bind it."""
    if case.operation == "kmeans":  # with more clusters, a wrong centre shows in the labels
        return case.clauses[0] in OF_CENTERS and case.input["n_clusters"] == 1
    varied = case.laws and case.laws.varied
    # An option may move every mode, and still leave each row in its cluster.
    return case.clauses[0] in OF_CENTERS or bool(varied and varied.must == "matter")


def reworded(law: BrokenLawError) -> BrokenLawError:
    """In k-means, the mean of each label's rows stood for the centre that was not given."""
    texts = (
        text.replace("centre", "cluster mean") for text in (law.summary, law.expected, law.got)
    )
    summary, expected, got = texts
    return replace(law, summary=summary, expected=expected, got=got)
