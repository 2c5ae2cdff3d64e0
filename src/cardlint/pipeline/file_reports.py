"""Reports about a file that has no document to analyse."""

from cardlint.model.diagnostics import Diagnostic, Place, Report
from cardlint.model.findings import Finding
from cardlint.pipeline.collect import CollectedFile
from cardlint.pipeline.triage import Triage
from cardlint.rules.policy import NOT_CHECKED


def report_on_file(finding: Finding, *, path: str, name: str, triage: Triage, anchor: str = "") -> Report:
    diagnostics = [
        Diagnostic(
            code=kept.rule.id,
            level=kept.level,
            layer=kept.rule.layer,
            path="",
            place=Place(),
            message=kept.message,
            fingerprint=f"{kept.rule.id}:{anchor}",
        )
        for kept in triage.counted([finding], path)
    ]
    return Report(
        target=name,
        document="card",
        anchor=anchor,
        diagnostics=diagnostics,
        hidden=1 - len(diagnostics),
        parsed=False,
        is_judged=False,
    )


def report_on_skipped(file: CollectedFile, triage: Triage) -> Report:
    """For a file that mentions a card and cannot be read, such as a Helm template."""
    finding = NOT_CHECKED.at((), f"{file.reading.problem} If there is a card in it, it is not checked.")
    return report_on_file(finding, path=file.path, name=file.name, triage=triage)._replace(is_skipped=True)
