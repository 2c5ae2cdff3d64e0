"""Works out what `init` should write. Nothing here changes a file."""

import codecs
import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from cardlint.adopt import config, findings, hook_config, workflow
from cardlint.adopt.origin import Origin
from cardlint.config.load import OWN_FILE, load_settings
from cardlint.config.settings import Options, Settings
from cardlint.model.diagnostics import Run
from cardlint.model.values import UsageError
from cardlint.model.wording import counted, listed
from cardlint.pipeline.request import History, Request
from cardlint.pipeline.run import run
from cardlint.pipeline.show import Survey, survey
from cardlint.workspace.base import base_of_commit
from cardlint.workspace.disk import DiskTree
from cardlint.workspace.repository import Repository
from cardlint.workspace.tree import name_of, read_optional


class Step(NamedTuple):
    """What happens to one file."""

    path: str
    sentence: str
    """What the file is for, or why it is left alone."""
    content: bytes | None = None
    """The whole new file. None leaves it alone."""
    addition: str = ""
    """The text that is new in it."""


class Plan(NamedTuple):
    found: list[str]
    steps: list[Step]
    advice: list[str]


class Planner:
    """The working directory must be the repository's root."""

    def __init__(self, repository: Repository, origin: Origin | None) -> None:
        self._repository = repository
        self._origin = origin
        self._tree = DiskTree()
        self._request = Request(tree=self._tree, files=self._tree.files_under(repository.root))

    def plan(self) -> Plan:
        settings = load_settings(Options(), read=partial(read_optional, self._tree))
        first_run = run(settings, self._request)
        cards = survey(settings, self._request)
        config_step, settings, last_run = self._config_step(settings, first_run)
        steps = [self._hook_step(), self._workflow_step(), config_step]
        return Plan(
            found=[
                *findings.describe_found(first_run),
                *findings.describe_faults(last_run, is_hidden=settings.findings.only_new),
            ],
            steps=steps,
            advice=[
                *findings.describe_gaps(last_run, cards),
                *self._hidden_from_hook(cards),
                *self._still_blocking(settings, last_run),
                *self._ignored_by_git(steps),
            ],
        )

    def _hook_config_text(self) -> tuple[bytes, str]:
        """The file's byte order mark, if it has one, and its text."""
        data = read_optional(self._tree, self._repository.path(hook_config.FILE)) or b""
        try:
            return codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b"", data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise UsageError(f"{hook_config.FILE} is not UTF-8. Save it as UTF-8. No file was changed.") from None

    def _hook_step(self) -> Step:
        path = self._repository.path(hook_config.FILE)
        mark, text = self._hook_config_text()
        if hook_config.has_hook(hook_config.load(text) or {}):
            return Step(path, "It has the hook already.")
        entry = hook_config.hook_entry(self._origin)
        new_text = hook_config.with_hook(text, entry)
        if new_text is None:
            raise UsageError(
                f"The hook cannot be added to {hook_config.FILE}, because {hook_config.obstacle(text)}. Check it "
                "with `pre-commit validate-config`, or add the hook by hand. No file was changed."
            )
        purpose = "The hook." if self._origin else "The hook. It runs the cardlint that is on your PATH."
        return Step(path, purpose, content=mark + new_text.encode(), addition=entry)

    def _workflow_step(self) -> Step:
        path = os.path.join(self._repository.root, workflow.FILE)
        if existing := workflow.workflow_with_cardlint(self._tree, self._repository.root, self._origin):
            return Step(existing, "It runs cardlint already.")
        if os.path.lexists(path):
            return Step(path, "It exists and does not run cardlint. Rename it, and run `cardlint init` again.")
        if self._origin is None:
            return Step(
                path,
                "cardlint was not installed from a git URL, so a workflow could not find it. To add the Action, run "
                "`cardlint init --from URL@REV` with the git URL of cardlint and one of its commits.",
            )
        purpose = "The check of pull requests."
        if self._origin.is_on_this_machine:
            purpose += " It installs cardlint from a path on this machine, which a hosted runner cannot reach."
        text = workflow.workflow_text(self._origin)
        return Step(path, purpose, content=text.encode(), addition=text)

    def _config_step(self, settings: Settings, first_run: Run) -> tuple[Step, Settings, Run]:
        """The step, and the settings and the outcome of a check as they will be after it."""
        if settings.config_path:
            is_needed = not first_run.ok and not settings.findings.only_new
            advice = " To let its old findings pass, add only-new = true to it." if is_needed else ""
            return Step(settings.config_path, f"There is a config already.{advice}"), settings, first_run
        path = self._repository.path(OWN_FILE)
        protocol = config.protocol_setting(first_run)
        last_run = run(_settings_with(path, protocol), self._request) if protocol else first_run
        text = config.config_text(["" if last_run.ok else config.ONLY_NEW, protocol])
        if not text:
            return Step(path, "No config is needed."), settings, last_run
        purposes = [] if last_run.ok else ["only-new, so that old findings block nothing"]
        if protocol:
            purposes.append('protocol = "0.3" for what is A2A 0.3')
        step = Step(path, f"It sets {', and '.join(purposes)}.", content=text.encode(), addition=text)
        return step, _settings_with(path, text), last_run

    def _hidden_from_hook(self, cards: Survey) -> Iterator[str]:
        loaded = hook_config.load(self._hook_config_text()[1]) or {}
        hidden = sorted(
            {card.target for card in cards.cards if not hook_config.is_passed_to_hooks(loaded, card.target)}
        )
        if hidden:
            yield (
                f"The `files` or `exclude` at the top of {hook_config.FILE} keeps {counted(len(hidden), 'file')} with "
                f"a card from every hook, such as {hidden[0]}. Only the workflow guards those."
            )

    def _ignored_by_git(self, steps: list[Step]) -> Iterator[str]:
        written = [os.path.realpath(step.path) for step in steps if step.content is not None]
        if ignored := [name_of(path) for path in self._repository.ignored(written)]:
            yield f"git ignores {listed(ignored, 'and')}. To commit, run `git add --force {' '.join(ignored)}`."

    def _still_blocking(self, settings: Settings, last_run: Run) -> Iterator[str]:
        """only-new hides what the base has. A faulty file that is newer than the base is still new."""
        if last_run.ok or not settings.findings.only_new:
            return
        failing = {report.target for report, diagnostic in last_run.diagnostics() if last_run.fails(diagnostic)}
        history = History(base=base_of_commit(self._repository), scope=[])
        files = [path for path in self._request.files if name_of(path) in failing]
        outcome = run(settings, self._request._replace(files=files, history=history))
        blocking = sorted({report.target for report, diagnostic in outcome.diagnostics() if outcome.fails(diagnostic)})
        if blocking:
            more = [f"{len(blocking) - 3} more"] if len(blocking) > 3 else []
            yield (
                f"The faults in {listed([*blocking[:3], *more], 'and')} are not on the default branch yet, so they "
                "count as new, and block a commit until they are fixed."
            )


def _settings_with(config_path: str, text: str) -> Settings:
    return load_settings(Options(config=config_path), read=lambda _: text.encode())
