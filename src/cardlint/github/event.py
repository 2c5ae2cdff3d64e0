"""The event that started the workflow, as the runner's GITHUB_* variables describe it."""

import json
import os
from typing import NamedTuple
from urllib.parse import quote

from cardlint.model.values import Json, UsageError, value_at


class Event(NamedTuple):
    name: str
    payload: Json
    repository: str
    """As owner/name."""
    server_url: str
    api_url: str
    commit: str
    """For a pull request, this is the test merge."""
    run_id: str

    def text(self, *keys: str) -> str:
        """A string in the payload, or nothing."""
        value = value_at(self.payload, keys)
        return value if isinstance(value, str) else ""

    def is_set(self, key: str) -> bool:
        return value_at(self.payload, (key,)) is True

    @property
    def is_on_pull_request(self) -> bool:
        return isinstance(value_at(self.payload, ("pull_request",)), dict)

    @property
    def pull_request(self) -> int | None:
        """Its number."""
        numbers = [value_at(self.payload, ("pull_request", "number")), value_at(self.payload, ("number",))]
        return next((number for number in numbers if isinstance(number, int) and self.is_on_pull_request), None)

    @property
    def pushes_tag(self) -> bool:
        return self.name == "push" and self.text("ref").startswith("refs/tags/")

    @property
    def deletes_ref(self) -> bool:
        return self.name == "push" and self.is_set("deleted")

    @property
    def head(self) -> str:
        """The commit that GitHub draws annotations on."""
        return self.text("pull_request", "head", "sha") or self.commit

    @property
    def summary_url(self) -> str | None:
        if not (self.repository and self.run_id):
            return None
        return f"{self.server_url}/{self.repository}/actions/runs/{self.run_id}"

    def file_url(self, name: str, line: int | None) -> str:
        url = f"{self.server_url}/{self.repository}/blob/{self.head}/{quote(name, errors='surrogateescape')}"
        return f"{url}#L{line}" if line else url


def read_event() -> Event:
    return Event(
        name=os.environ.get("GITHUB_EVENT_NAME", ""),
        payload=_read_payload(),
        repository=os.environ.get("GITHUB_REPOSITORY", ""),
        server_url=os.environ.get("GITHUB_SERVER_URL", "").rstrip("/") or "https://github.com",
        api_url=os.environ.get("GITHUB_API_URL", "").rstrip("/"),
        commit=os.environ.get("GITHUB_SHA", ""),
        run_id=os.environ.get("GITHUB_RUN_ID", ""),
    )


def _read_payload() -> Json:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return {}
    try:
        with open(path, "rb") as file:
            return json.load(file)
    except (OSError, ValueError):
        raise UsageError("GITHUB_EVENT_PATH does not name a JSON file.") from None
