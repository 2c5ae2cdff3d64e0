"""What the runner says about this run: the Action's inputs, and the event."""

import base64
import json
import os
from typing import NamedTuple

from cardlint.model.findings import LEVELS, Level
from cardlint.model.values import Json, Node, UsageError
from cardlint.model.wording import listed, quote


class Inputs(NamedTuple):
    """action.yml passes each input in the variable CARDLINT_<NAME>."""

    paths: str = ""
    working_directory: str = ""
    base: str = ""
    config: str = ""
    fail_on: str = ""
    only_new: bool = False
    all_files: bool = False
    jwks: str = ""
    require_signature: bool = False
    token: str = ""
    comment: bool = False
    sarif_file: str = ""

    @property
    def level(self) -> Level | None:
        if self.fail_on and self.fail_on not in LEVELS:
            raise UsageError(f"The input fail-on is {listed(LEVELS)}, not {quote(self.fail_on)}.")
        return next((level for level in LEVELS if level == self.fail_on), None)


def read_inputs() -> Inputs:
    values: dict[str, Json] = {}
    for name, default in Inputs._field_defaults.items():
        text = os.environ.get(f"CARDLINT_{name.upper()}", "").strip()
        if isinstance(default, bool) and text.lower() not in ("", "true", "false"):
            raise UsageError(f"The input {name.replace('_', '-')} is true or false, not {quote(text)}.")
        values[name] = text.lower() == "true" if isinstance(default, bool) else text
    return Inputs(**values)


class Event:
    def __init__(self) -> None:
        self.name = os.environ.get("GITHUB_EVENT_NAME", "")
        self.repository = os.environ.get("GITHUB_REPOSITORY", "")
        self.server = os.environ.get("GITHUB_SERVER_URL", "").rstrip("/") or "https://github.com"
        self.api = os.environ.get("GITHUB_API_URL", "").rstrip("/")
        self._payload = Node({}, ())
        if path := os.environ.get("GITHUB_EVENT_PATH"):
            try:
                with open(path, "rb") as file:
                    self._payload = Node(json.load(file), ())
            except (OSError, ValueError):
                raise UsageError("GITHUB_EVENT_PATH does not name a JSON file.") from None

    def get(self, *keys: str) -> Json:
        """A value of the event's payload, or None."""
        node = self._payload
        for key in keys:
            node = node.get(key)
        return node.value

    @property
    def pull_request(self) -> int | None:
        number = self.get("pull_request", "number") or self.get("number")
        return number if isinstance(number, int) and self.get("pull_request") else None

    @property
    def head(self) -> str:
        """The commit that GitHub draws annotations on. For a pull request, GITHUB_SHA is a test merge."""
        return str(self.get("pull_request", "head", "sha") or os.environ.get("GITHUB_SHA", ""))

    def git_settings(self, root: str, token: str) -> list[tuple[str, str]]:
        """Trusts the checkout, as a container job may not, and lets git fetch after `persist-credentials: false`."""
        settings = [("safe.directory", root)]
        if token:
            key = f"http.{self.server}/.extraheader"
            credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            settings += [(key, ""), (key, f"AUTHORIZATION: basic {credentials}")]  # The empty one drops checkout's.
        return settings
