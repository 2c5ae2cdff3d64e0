"""Where cardlint itself comes from, so that the hook and the workflow can name it."""

import json
import re
from importlib import metadata
from typing import NamedTuple

from cardlint.model.values import UsageError


class Origin(NamedTuple):
    """A git repository that holds cardlint, and a commit or tag in it."""

    url: str
    revision: str

    @property
    def github_repository(self) -> str | None:
        """`owner/name`, if the repository is on github.com. Only then can a workflow use it as an Action."""
        found = re.fullmatch(r"(?:https://|ssh://git@|git@)github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?", self.url)
        return found[1] if found else None

    @property
    def is_on_this_machine(self) -> bool:
        return self.url.startswith("file:") or ":" not in self.url[2:]

    @property
    def pip_requirement(self) -> str:
        url = self.url
        if "://" not in url:
            url = f"file://{url}" if self.is_on_this_machine else f"ssh://{url.replace(':', '/', 1)}"
        return f"git+{url}@{self.revision}"


def parse_origin(text: str) -> Origin:
    """From the value of --from."""
    url, _, revision = text.removeprefix("git+").rpartition("@")
    is_user_name = re.fullmatch(r"\w+(?:://[^/]*)?", url) is not None  # The only @ is that of git@host.
    if not url or is_user_name or not re.fullmatch(r"\w[\w./+-]*", revision) or not url.isprintable() or "${{" in url:
        raise UsageError("--from takes URL@REV: the git URL of cardlint, then a commit or tag in it.")
    return Origin(url=_without_credentials(url), revision=revision)


def installed_origin() -> Origin | None:
    """What pip recorded, if cardlint was installed from a git URL (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("cardlint").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    version_control = record.get("vcs_info", {})
    if version_control.get("vcs") != "git":
        return None
    return Origin(url=_without_credentials(record["url"]), revision=version_control["commit_id"])


def _without_credentials(url: str) -> str:
    """The URL goes into files that are committed."""
    return re.sub(r"^(https?://)[^/]*@", r"\1", url)
