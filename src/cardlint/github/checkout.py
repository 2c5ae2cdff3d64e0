"""Opens the repository that actions/checkout left, so that git trusts it and can fetch into it."""

import base64
import os

from cardlint.config.paths import repository_root
from cardlint.github.event import Event
from cardlint.github.inputs import Inputs
from cardlint.github.runner import temporary_folder
from cardlint.model.values import UsageError
from cardlint.model.wording import quote
from cardlint.workspace.repository import Repository


def enter_checkout(inputs: Inputs, event: Event) -> Repository:
    """Makes the input working-directory the working directory."""
    folder = os.path.realpath(os.path.join(os.environ.get("GITHUB_WORKSPACE", ""), inputs.working_directory))
    root = repository_root(folder) if os.path.isdir(folder) else None
    if root is None:
        raise UsageError(
            f"{quote(inputs.working_directory or '.')} is not a folder of a git checkout. Run actions/checkout first, "
            "and if it has a path:, give the same as working-directory."
        )
    os.chdir(folder)
    repository = Repository(root, _credentials(inputs.token, server_url=event.server_url))
    repository.environment["GIT_CONFIG_GLOBAL"] = _config_that_trusts(root)
    return repository


def _credentials(token: str, *, server_url: str) -> list[tuple[str, str]]:
    """The git settings that let a fetch work after `persist-credentials: false`."""
    if not token:
        return []
    key = f"http.{server_url}/.extraheader"
    login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    return [(key, ""), (key, f"AUTHORIZATION: basic {login}")]  # The empty value drops the checkout's own header.


def _config_that_trusts(root: str) -> str:
    """Writes a global git config that is the user's own plus `safe.directory`, and gives its path.

    In a container job the checkout belongs to another user, and git 2.37 takes `safe.directory` only from a file.
    """
    lines = ["[include]", *(f"path = {_config_path(path)}" for path in _global_configs())]
    lines += ["[safe]", f"directory = {_config_path(root)}", ""]
    path = os.path.join(temporary_folder(), "gitconfig")
    with open(path, "wb") as file:
        file.write(os.fsencode("\n".join(lines)))
    return path


def _global_configs() -> list[str]:
    """The files that git would have read."""
    if "GIT_CONFIG_GLOBAL" in os.environ:
        paths = [os.environ["GIT_CONFIG_GLOBAL"]]
    else:
        home = os.environ.get("HOME") or os.path.expanduser("~")
        config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
        paths = [os.path.join(config_home, "git", "config"), os.path.join(home, ".gitconfig")]
    return [os.path.abspath(path) for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)]


def _config_path(path: str) -> str:
    """A path as a quoted value in a git config."""
    escaped = path.replace(os.sep, "/").replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'
