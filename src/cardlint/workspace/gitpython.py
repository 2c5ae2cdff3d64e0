"""Loads GitPython's command runner, and none of the rest of GitPython."""

import importlib
import sys
from functools import cache
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import git


@cache
def command_runner() -> "type[git.Git]":
    """The class `git.Git`.

    `import git` also loads the object model, which we never use, and starts git to ask its version. That is a quarter
    of the hook's time. So `git.cmd` is imported under an empty package, which is then taken away again, so that a later
    `import git` in the same process is not affected.
    """
    spec = find_spec("git") if "git" not in sys.modules else None
    if spec:
        sys.modules["git"] = module_from_spec(spec)
        try:
            runner: type[git.Git] = importlib.import_module("git.cmd").Git
            return runner
        except (ImportError, AttributeError):  # A later GitPython may need its whole package.
            pass
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "git"]:
                del sys.modules[name]
    from git import Git

    return Git
