"""The GitHub workflow that runs cardlint on pull requests."""

import os
import re

from cardlint.adopt.hook_config import scalar
from cardlint.adopt.origin import Origin
from cardlint.workspace.tree import Tree, read_optional

FOLDER = os.path.join(".github", "workflows")
FILE = os.path.join(FOLDER, "cardlint.yml")

_START = """\
name: cardlint
on: [pull_request, merge_group]
permissions:
  contents: read
jobs:
  cardlint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
"""
# -I keeps Python from importing the files of the repository that is checked.
_INSTALL_AND_RUN = """\
      - name: Install cardlint
        env:
          REQUIREMENT: {requirement}
        run: |
          python3 -I -m venv "$RUNNER_TEMP/cardlint"
          "$RUNNER_TEMP/cardlint/bin/pip" install --quiet "$REQUIREMENT"
      - name: Run cardlint
        env:
          CARDLINT_TOKEN: ${{{{ github.token }}}}
        run: |
          "$RUNNER_TEMP/cardlint/bin/cardlint" action
"""


def workflow_text(origin: Origin) -> str:
    if origin.github_repository:
        return f"{_START}      - uses: {origin.github_repository}@{origin.revision}\n"
    return _START + _INSTALL_AND_RUN.format(requirement=scalar(origin.pip_requirement))


def workflow_with_cardlint(tree: Tree, root: str, origin: Origin | None) -> str | None:
    """The path of a workflow that runs cardlint already."""
    signs = ["/cardlint@", 'cardlint"? (?:action|check)']
    if origin and origin.github_repository:  # A copy of cardlint may have any name.
        signs.append(re.escape(f"{origin.github_repository}@"))
    pattern = rf"(?m)^[^#\n]*(?:{'|'.join(signs)})".encode()
    folder = os.path.join(root, FOLDER)
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    for path in [os.path.join(folder, name) for name in names if name.endswith((".yml", ".yaml"))]:
        if re.search(pattern, read_optional(tree, path) or b""):
            return path
    return None
