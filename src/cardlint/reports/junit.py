"""JUnit XML, for the test tab of other CI systems: a case for each failure, and one for each document that passes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cardlint.model.diagnostics import Diagnostic, Report, Run
from cardlint.reports.describe import location, message_lines, related_lines
from cardlint.reports.escape import plain
from cardlint.reports.style import Style
from cardlint.reports.summary import tally


def render(run: Run, style: Style) -> Iterator[str]:
    cases = [case for report in run.reports for case in _cases(run, report)]
    failures = sum(case.find("failure") is not None for case in cases)
    counts = {"tests": str(len(cases)), "failures": str(failures), "errors": "0"}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", {"name": "cardlint", **counts})
    suite.extend(cases)
    SubElement(suite, "system-out").text = "\n".join(map(plain, [*run.notices, tally(run)]))
    indent(root)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def _cases(run: Run, report: Report) -> list[Element]:
    """What does not fail is the output of the document's last case."""
    cases = [_failing_case(report, diagnostic) for diagnostic in report.diagnostics if run.fails(diagnostic)]
    if not cases:
        cases.append(_case_without_failure(report))
    remarks = [_text(report, diagnostic) for diagnostic in report.diagnostics if not run.fails(diagnostic)]
    if remarks:
        SubElement(cases[-1], "system-out").text = "\n".join(remarks)
    return cases


def _failing_case(report: Report, diagnostic: Diagnostic) -> Element:
    file = plain(report.target)
    name = plain(f"{diagnostic.code} at {location(report, diagnostic)}")
    case = Element("testcase", classname=file, name=name, file=file, line=str(diagnostic.place.line))
    failure = SubElement(case, "failure", type=diagnostic.code, message=plain(diagnostic.message))
    failure.text = _text(report, diagnostic)
    return case


def _case_without_failure(report: Report) -> Element:
    file = plain(report.target)
    name = f"{file} ({plain(report.anchor)})" if report.anchor else file
    case = Element("testcase", classname=file, name=name, file=file)
    if report.is_skipped:
        SubElement(case, "skipped")
    return case


def _text(report: Report, diagnostic: Diagnostic) -> str:
    first, *others = message_lines(diagnostic)
    lead = f"{location(report, diagnostic)}: {diagnostic.level} {diagnostic.code}: {first}"
    return "\n".join(map(plain, [lead, *others, *related_lines(report, diagnostic)]))
