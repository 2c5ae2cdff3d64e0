"""Adds cardlint's hook to a .pre-commit-config.yaml, and keeps every other byte of it."""

import json
import re
import textwrap

import yaml

from cardlint.adopt.origin import Origin
from cardlint.model.values import Json, Node, Object

FILE = ".pre-commit-config.yaml"

_LOCAL_HOOK = """\
- repo: local
  hooks:
    - id: cardlint
      name: cardlint
      entry: cardlint hook
      language: system
      types: []
      always_run: true
      require_serial: true
      verbose: true
      stages: [pre-commit, pre-merge-commit, pre-push, manual]
"""


def hook_entry(origin: Origin | None) -> str:
    """One item of `repos`. With no origin, it runs the cardlint that is on PATH."""
    if origin is None:
        return _LOCAL_HOOK
    return f"- repo: {scalar(origin.url)}\n  rev: {scalar(origin.revision)}\n  hooks:\n    - id: cardlint\n"


def scalar(text: str) -> str:
    """A string as YAML, in quotes only if it would be misread without them."""
    is_plain = re.fullmatch(r"[\w/][\w./:@+~-]*\w", text) and yaml.safe_load(text) == text
    return text if is_plain else json.dumps(text)


def load(text: str) -> Object | None:
    """None when the text is not a config that pre-commit could read."""
    try:
        config = yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError, ValueError):  # ValueError is for a date that no calendar has.
        return None
    if config is None:
        return {}
    return config if isinstance(config, dict) and isinstance(config.get("repos"), list | None) else None


def obstacle(text: str) -> str:
    """Why the hook cannot be added to this text, as a clause. PyYAML's own message would quote the file."""
    try:
        yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        return f"it is not valid YAML at line {error.problem_mark.line + 1 if error.problem_mark else 1}"
    except (yaml.YAMLError, RecursionError, ValueError):
        return "it is not valid YAML"
    return "its `repos` is not a plain list"


def has_hook(config: Object) -> bool:
    hooks = [hook for repository in Node(config, ()).get("repos").items() for hook in repository.get("hooks").items()]
    return any(
        hook.get("id").value in ("cardlint", "cardlint-fix") or "cardlint hook" in str(hook.get("entry").value)
        for hook in hooks
    )


def is_passed_to_hooks(config: Object, name: str) -> bool:
    """Whether the config's own `files` and `exclude` let a file reach any hook."""
    try:
        return bool(re.search(config.get("files", ""), name)) and not re.search(config.get("exclude", "^$"), name)
    except (re.error, TypeError):  # pre-commit itself will say what is wrong with the pattern.
        return True


def with_hook(text: str, entry: str) -> str | None:
    """The config's text with the entry as the last of its `repos`. None if that cannot be done safely."""
    config = load(text)
    if config is None:
        return None
    (added,) = yaml.safe_load(entry)
    newline = "\r\n" if "\r\n" in text else "\n"
    offset, insertion = _insertion(text, entry=entry, added=added)
    result = text[:offset] + insertion.replace("\n", newline) + text[offset:]
    expected = {**config, "repos": [*(config.get("repos") or ()), added]}
    try:
        return result if load(result) == expected else None
    except RecursionError:  # An alias stands inside its own anchor.
        return None


def _insertion(text: str, *, entry: str, added: Json) -> tuple[int, str]:
    """Where to put which text."""
    root = yaml.compose(text, Loader=yaml.SafeLoader)
    repos = next((value for key, value in root.value if key.value == "repos"), None) if root else None
    if repos is None:
        return _at_line_start(text, len(text), "repos:\n" + textwrap.indent(entry, "  "))
    if not isinstance(repos, yaml.SequenceNode):  # `repos:` with nothing after it.
        return _at_line_start(text, _next_line(text, repos.end_mark.index), textwrap.indent(entry, "  "))
    if repos.flow_style and repos.value:
        return repos.value[-1].end_mark.index, f", {json.dumps(added)}"
    if repos.flow_style:
        return repos.start_mark.index + 1, json.dumps(added)
    # The sequence ends where the next key starts, so the comments before that key are stepped back over.
    lines = text[: repos.end_mark.index].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    indent = " " * _column_of_dash(text, after=repos.start_mark.index)
    return _at_line_start(text, len("".join(lines)), textwrap.indent(entry, indent))


def _column_of_dash(text: str, *, after: int) -> int:
    """A sequence's own mark is not that of its first dash when it has an anchor or a tag."""
    marks = [token.start_mark for token in yaml.scan(text) if isinstance(token, yaml.BlockEntryToken)]
    return next(mark.column for mark in marks if mark and mark.index >= after)


def _next_line(text: str, offset: int) -> int:
    line_end = text.find("\n", offset)
    return len(text) if line_end < 0 else line_end + 1


def _at_line_start(text: str, offset: int, lines: str) -> tuple[int, str]:
    """The last line of a file may have no line break."""
    return offset, lines if offset == 0 or text[offset - 1] == "\n" else "\n" + lines
