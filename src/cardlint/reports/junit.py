"""JUnit XML, for the test tab of other CI systems: one case for each file, and one more for each further failure."""

from collections.abc import Iterator
from xml.etree import ElementTree

from cardlint.model.diagnostics import Diagnostic, Report, Run
from cardlint.reports.escape import plain
from cardlint.reports.summary import full_text, location


def render(run: Run) -> Iterator[str]:
    suite = ElementTree.Element("testsuite", name="cardlint")
    for report in run.reports:
        target = plain(report.target)
        failing = [item for item in report.diagnostics if run.fails(item)]
        for item in failing:
            name = plain(f"{item.code} at {location(report, item)}")
            case = ElementTree.SubElement(
                suite, "testcase", classname=target, name=name, file=target, line=str(item.place.line)
            )
            ElementTree.SubElement(case, "failure", type=item.code, message=plain(item.message)).text = _lines(
                report, item
            )
        if not failing:
            case = ElementTree.SubElement(suite, "testcase", classname=target, name=target, file=target)
        if others := [_lines(report, item) for item in report.diagnostics if not run.fails(item)]:
            ElementTree.SubElement(case, "system-out").text = "\n".join(others)
    counts = {"tests": str(len(suite)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    suite.attrib |= counts
    root = ElementTree.Element("testsuites", counts)
    root.append(suite)
    ElementTree.indent(root)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def _lines(report: Report, item: Diagnostic) -> str:
    return "\n".join(
        map(plain, f"{plain(location(report, item))}: {item.level} {item.code}: {full_text(item)}".split("\n"))
    )
