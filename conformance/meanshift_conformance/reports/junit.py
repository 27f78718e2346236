"""The report as JUnit XML."""

from xml.etree import ElementTree

from ..formats.verdicts import Report
from . import wording
from .wording import one_line

ELEMENTS = {"fail": "failure", "error": "error"}


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=wording.title(report))

    def add(group: str, name: str, tag: str | None, message: str = "", text: str = "") -> None:
        case = ElementTree.SubElement(suite, "testcase", classname=group, name=one_line(name))
        if tag:
            ElementTree.SubElement(case, tag, message=one_line(message)).text = text

    for result in report.results:
        if result.is_failure:
            text = wording.failure_text(result, report.mistakes)
            add(result.algorithm, result.case, ELEMENTS[result.verdict], text.splitlines()[0], text)
        elif result.verdict == "pass":
            add(result.algorithm, result.case, None)
        else:
            why = [c.summary for c in result.comparisons if c.verdict == result.verdict]
            message = f"{result.verdict}: {result.reason or why[0]}"
            add(result.algorithm, result.case, "skipped", message)
    for line in report.stale:
        add("known-failures", line, "failure", f"stale known failure: {line}")
    if report.status == 2:
        add("run", "complete", "error", report.conclusion)
    suite.set("tests", str(len(suite)))
    for attribute, tag in ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True).decode() + "\n"  # type: ignore[no-any-return]
