"""The one engine: from a job to its reports."""

import copy
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from cardlint.model.findings import Finding
from cardlint.model.results import Report, Run
from cardlint.model.values import UsageError
from cardlint.pipeline.checker import Checked, Checker
from cardlint.pipeline.job import Given, Job
from cardlint.pipeline.places import Places
from cardlint.pipeline.policy import apply_policy, only_new
from cardlint.pipeline.report import is_signed, outline, problems
from cardlint.pipeline.settings import Settings
from cardlint.readers.draft import Document
from cardlint.readers.read import NOT_OURS, read
from cardlint.readers.recognise import is_candidate
from cardlint.workspace.files import NotFollowedError, name_of, write

if TYPE_CHECKING:
    from cardlint.pipeline.history import History

_FILES_PER_WORKER = 200  # With fewer, a fork costs more than it saves.


def run(job: Job) -> Run:
    return Engine(job).run()


class Engine:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.checker = Checker(job, Settings(job), job.files.read)
        self.skipped: list[tuple[str, str]] = []
        self._here = os.path.join(os.getcwd(), "")
        if job.card and not self.checker.card_at(job.card):
            raise UsageError(f"{name_of(job.card)}, given as --card, is not a card that parses. Check it first.")

    def run(self) -> Run:
        job = self.job
        reports = [self.report(*self.read_given(given)) for given in job.given]
        workers = 1 if job.fix else min(job.workers, len(job.paths) // _FILES_PER_WORKER)
        if job.previous is None and workers > 1:
            from cardlint.pipeline.parallel import in_parallel

            for found, skipped in in_parallel(self._share, job.paths, workers):
                reports += found
                self.skipped += skipped
        elif job.previous is None:
            reports += [self.report(path, document, may_fix=True) for path, document in self._load(job.paths)]
        else:
            from cardlint.pipeline.history import History, dependants

            documents = dict(self._load(job.paths))
            asked = set(documents)
            documents |= dict(dependants(job, self.checker, documents)) if job.follow else {}
            history = History(job, job.previous, self.checker, documents, filter(self._is_looked_at, job.paths))
            reports += [self.report(path, one, history, may_fix=path in asked) for path, one in documents.items()]
            reports += filter(None, (self._removal(path, old, history) for path, old in history.gone))
        return self.finish(reports)

    def _share(self, paths: Sequence[str], is_first: bool) -> tuple[list[Report], list[tuple[str, str]]]:
        """One worker's part. The first one's progress stands for all."""
        show, total = self.job.progress, len(self.job.paths)
        progress = (lambda done, _: show(done * total // len(paths), total)) if show and is_first else None
        engine = copy.copy(self)
        engine.job, engine.skipped = self.job._replace(progress=progress), []
        return [engine.report(path, document) for path, document in engine._load(paths)], engine.skipped

    def finish(self, reports: list[Report]) -> Run:
        return Run(reports, self.skipped, self.job.fail_on or self.job.config.fail_on)

    def read_given(self, given: Given) -> tuple[str, Document]:
        """With the path by which the config knows it."""
        document = read(given.name, given.data, is_given=True)
        if document is None:
            raise UsageError(f"{given.name} is {NOT_OURS}.")
        if "://" not in given.name:
            return os.path.abspath(given.name), document
        return os.path.join(self._here, ".well-known" if given.is_published else "", "agent-card.json"), document

    def _is_looked_at(self, path: str) -> bool:
        return is_candidate(path) and not self.job.config.excludes(path)

    def _load(self, paths: Iterable[str]) -> Iterator[tuple[str, Document]]:
        job, here = self.job, self._here
        for count, path in enumerate(paths):
            if job.progress:
                job.progress(count, len(job.paths))
            name = path[len(here) :].replace(os.sep, "/") if path.startswith(here) else name_of(path)
            if not self._is_looked_at(path):
                self.skipped.append(
                    (name, "excluded in the config" if is_candidate(path) else "not a file type that is read")
                )
                continue
            try:
                data = job.files.read(path, sample_first=True)
            except NotFollowedError as reason:
                self.skipped.append((name, str(reason)))
                continue
            document = read(name, data)
            if document is None and any(selector.covers(path) for selector in job.config.expectations):
                document = read(name, data, is_given=True)  # So that its expectation is seen to fail.
            if document:
                yield path, document
            else:
                self.skipped.append((name, NOT_OURS))

    def report(self, path: str, document: Document, history: "History | None" = None, may_fix: bool = False) -> Report:
        job = self.job
        checked = self.checker.check(document, path)
        fixed, fix_patch = 0, ""
        if job.fix and may_fix and any(finding.fix for finding in checked.findings) and not is_signed(checked):
            checked, fixed, fix_patch = self._fix(path, checked)
        report = outline(checked)
        if not (checked.findings or history or checked.traffic or fixed or job.config.expectations):
            return report
        report.fixed, report.fix_patch = fixed, fix_patch
        places, findings, earlier = Places(checked.document, checked.findings), checked.findings, None
        if history:
            old_path, old_document = history.earlier.get(path, (path, None))
            earlier = history.checker.check(old_document, old_path) if old_document else None
            findings = findings + self.compare(report, path, earlier, checked, places)
        kept = apply_policy(job.config, path, findings)
        if earlier and (job.only_new or job.config.only_new):
            kept = only_new(kept, checked.document, earlier.findings, earlier.document)
        counted = set(map(id, kept))
        report.hidden = sum(id(finding) not in counted for finding in findings)
        report.problems = problems(job, checked, kept, places)
        if checked.traffic and checked.traffic.choices and (job.wants_schema_errors or job.patches):
            from cardlint.pipeline.evidence import evidence

            report.exchanges = evidence(checked, places)
        return report

    def compare(self, report: Report, path: str, old: Checked | None, new: Checked, places: Places) -> list[Finding]:
        """Puts a card's changes in its report, and gives the findings that the comparison makes."""
        if new.document.kind != "card":
            return []
        report.compared = bool(new.card and (old is None or old.card))
        if old and old.document.name != new.document.name:
            report.previous = old.document.name
        if old and old.document.text == new.document.text:
            return []
        from cardlint.pipeline import review

        if old is None:
            report.changes = [review.card_added(self.job.config, path, new, places)] if new.card else []
            return []
        report.changes, findings = review.review(self.job.config, path, old, new, places)
        if self.job.patches and report.compared:
            from cardlint.syntax.patch import patch

            before, after = (
                text.replace("\r\n", "\n") for text in (Places(old.document, old.findings).masked, places.masked)
            )
            report.patch = patch(old.document.name, before, new.document.name, after)
        return findings

    def _removal(self, path: str, document: Document, history: "History") -> Report | None:
        from cardlint.pipeline.review import card_removed

        old = history.checker.check(document, path)
        if not old.card:
            return None
        report = Report(document.name, "card")
        report.deleted, report.compared, report.is_judged = True, True, False
        report.bundle, report.changes = outline(old).bundle, [card_removed(self.job.config, path, old)]
        return report

    def _fix(self, path: str, checked: Checked) -> tuple[Checked, int, str]:
        """With --dry-run the file and its findings stay as they are, and the patch says what would change."""
        from cardlint.repair.fix import fix

        latest = {id(checked.document): checked}

        def findings_of(document: Document) -> list[Finding]:
            if id(document) not in latest:
                latest[id(document)] = self.checker.check(document, path)
            found = latest[id(document)].findings
            counted = set(map(id, apply_policy(self.job.config, path, found)))
            return [finding if id(finding) in counted else finding._replace(fix=()) for finding in found]

        document, count = fix(checked.document, findings_of)
        if count and self.job.dry_run:
            return checked, 0, patch_between(checked, latest[id(document)])
        if count:
            write(path, (document.bom + document.text).encode())
        return latest[id(document)], count, ""


def patch_between(old: Checked, new: Checked) -> str:
    from cardlint.syntax.patch import patch

    before, after = (one.document.bom + Places(one.document, one.findings).masked for one in (old, new))
    return patch(old.document.name, before, new.document.name, after)
