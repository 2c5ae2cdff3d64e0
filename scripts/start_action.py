"""Installs the Action's pinned dependencies into the job's temporary folder, and runs `cardlint action`.

Most runs verify no signature and read at most one programming language. So what only those need is installed when it
is first imported. Nothing is installed into the job's own Python, and none of that Python's packages is imported.
"""

import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
REQUIREMENTS = SCRIPTS / "action-requirements.txt"

ON_FIRST_IMPORT = {
    "joserfc": ["joserfc", "cryptography", "cffi", "pycparser"],
    "tree_sitter_c_sharp": ["tree-sitter-c-sharp"],
    "tree_sitter_go": ["tree-sitter-go"],
    "tree_sitter_java": ["tree-sitter-java"],
    "tree_sitter_python": ["tree-sitter-python"],
    # One module imports both of these, so one run of pip installs both.
    "tree_sitter_javascript": ["tree-sitter-javascript", "tree-sitter-typescript"],
    "tree_sitter_typescript": ["tree-sitter-javascript", "tree-sitter-typescript"],
}
"""For each module that few runs import, the packages that come with it. All other pins are installed at the start."""

CANNOT_INSTALL = (
    "The Action could not install its dependencies. It needs pip and a package index: pip's own message is in the log. "
    "If this Python has no pip, add actions/setup-python before this step."
)


class InstallError(Exception):
    """pip failed, or there is none."""


def read_pins() -> dict[str, str]:
    """The lines of the requirements file, by package."""
    pins: dict[str, str] = {}
    for requirement in re.split(r"(?m)^(?=\w)", REQUIREMENTS.read_text(encoding="utf-8")):
        if requirement:
            package = requirement.partition("==")[0]
            pins[package] = pins.get(package, "") + requirement
    return pins


def install(packages: list[str]) -> None:
    """Makes the packages importable. A later use of the Action in the same job finds them in place."""
    pins = read_pins()
    requirements = "".join(pins[package] for package in packages)
    identity = f"{sys.version} {sysconfig.get_platform()} {requirements}"
    temporary = Path(os.environ.get("RUNNER_TEMP") or tempfile.mkdtemp())
    folder = temporary / f"cardlint-packages-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=temporary, ignore_cleanup_errors=True) as scratch:
            run_pip(requirements, scratch=Path(scratch)).rename(folder)
    sys.path.append(str(folder))


def run_pip(requirements: str, *, scratch: Path) -> Path:
    """Gives the folder that pip filled."""
    file, target = scratch / "requirements.txt", scratch / "packages"
    file.write_text(requirements, encoding="utf-8")
    command = [python_with_pip(scratch), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command += ["--no-compile", "--no-deps", "--no-user", "--only-binary=:all:", "--require-hashes"]
    command += ["--target", str(target), "--requirement", str(file)]
    environment = os.environ | {"CARDLINT_TOKEN": "", "PIP_REQUIRE_VIRTUALENV": "0", "PIP_ROOT_USER_ACTION": "ignore"}
    if subprocess.run(command, env=environment).returncode != 0:
        raise InstallError
    return target


def python_with_pip(scratch: Path) -> str:
    """Putting pip into a venv takes longer than all the rest, so it is done only for a Python that has none."""
    if subprocess.run([sys.executable, "-I", "-c", "import pip"], capture_output=True).returncode == 0:
        return sys.executable
    venv = scratch / "venv"
    if subprocess.run([sys.executable, "-I", "-m", "venv", str(venv)]).returncode != 0:
        raise InstallError
    return str(venv / "Scripts" / "python.exe" if os.name == "nt" else venv / "bin" / "python")


class InstallOnImport:
    """An import hook that finds no module itself. It installs one before Python's own finder looks for it."""

    def __init__(self) -> None:
        self._waiting = dict(ON_FIRST_IMPORT)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self._waiting:
            install_or_exit(self._waiting.pop(name))


def install_or_exit(packages: list[str]) -> None:
    try:
        install(packages)
    except (InstallError, OSError):
        print(f"::error title=cardlint could not run::{CANNOT_INSTALL}", flush=True)
        sys.exit(2)


def main() -> None:
    optional = {package for packages in ON_FIRST_IMPORT.values() for package in packages}
    install_or_exit([package for package in read_pins() if package not in optional])
    sys.meta_path.insert(0, InstallOnImport())
    sys.path.insert(0, str(SCRIPTS.parent / "src"))
    sys.argv[1:] = ["action"]

    from cardlint.cli.main import run

    run()


if __name__ == "__main__":
    main()
