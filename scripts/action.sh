#!/usr/bin/env bash
# Runs `cardlint action` from this checkout, with pinned dependencies in a venv of its own.
# The job's PATH and Python are left as they are. -I keeps the checked repository's files from being imported.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
temp=${RUNNER_TEMP:-${TMPDIR:-/tmp}}
# A second use of the Action in one job finds its venv ready, unless the pins differ.
venv="$temp/cardlint-venv-$(cksum <"$here/scripts/action-requirements.txt" | cut -d ' ' -f 1)"

find_python() {
  local candidate
  for candidate in python3 python python3.14 python3.13 python3.12 python3.11 \
    "${RUNNER_TOOL_CACHE:-/nonexistent}"/Python/3.1[1-4].*/*/bin/python; do
    if "$candidate" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

venv_python() {
  if [ -d "$venv/Scripts" ]; then echo "$venv/Scripts/python"; else echo "$venv/bin/python"; fi
}

install() {
  local python pip
  python=$(find_python) || return 1
  # Putting pip into the venv takes longer than all the rest, so the machine's own is used where it can be.
  "$python" -I -m venv --clear --without-pip "$venv" || return 1
  pip=("$python" -I -m pip --python "$(venv_python)")
  if ! "$python" -I -c 'import pip, sys; sys.exit(int(pip.__version__.split(".")[0]) < 23)' 2>/dev/null; then
    "$(venv_python)" -I -m ensurepip >/dev/null || return 1
    pip=("$(venv_python)" -I -m pip)
  fi
  CARDLINT_TOKEN='' "${pip[@]}" install --quiet --disable-pip-version-check --no-compile --no-deps \
    --only-binary :all: --require-hashes --requirement "$here/scripts/action-requirements.txt" || return 1
  touch "$venv/ready"
}

if [ ! -e "$venv/ready" ] && ! install; then
  echo "::error title=cardlint could not run::It needs Python 3.11 or later and a package index. Add actions/setup-python before this step."
  exit 2
fi

exec "$(venv_python)" -I -X utf8 -c \
  'import sys; sys.path.insert(0, sys.argv.pop(1)); from cardlint.cli.main import run; run()' "$here/src" action
