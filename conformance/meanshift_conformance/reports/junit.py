"""The report as JUnit XML."""

from xml.etree import ElementTree

from ..formats.verdicts import Report
from . import wording
from .wording import one_line

ELEMENTS = {"fail": "failure", "error": "error"}


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=wording.title(report))

    seconds = {result.case: result.seconds for result in report.results}
    finding_of = {case: finding for finding in report.findings for case in finding.cases}

    def add(group: str, name: str, tag: str | None, message: str = "", text: str = "") -> None:
        case = ElementTree.SubElement(suite, "testcase", classname=group, name=one_line(name))
        case.set("time", f"{seconds.get(name, 0):.4f}")
        if tag:
            ElementTree.SubElement(case, tag, message=one_line(message)).text = text

    for finding in report.findings:
        line, text = wording.finding_line(finding), wording.example_text(finding)
        add("findings", line, "skipped" if finding.known else "failure", line, text)
    for result in report.results:
        if result.is_failure:
            text = wording.failure_text(result, report.mistakes)
            cause = finding_of.get(result.case)
            message = wording.finding_line(cause) if cause else text.splitlines()[0]
            add(result.algorithm, result.case, ELEMENTS[result.verdict], message, text)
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
    suite.set("time", f"{sum(seconds.values()):.4f}")
    suite.set("tests", str(len(suite)))
    for attribute, tag in ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True).decode() + "\n"  # type: ignore[no-any-return]
