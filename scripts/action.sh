#!/usr/bin/env bash
# Finds a Python that is new enough, and hands over to start_action.py. It leaves the job's PATH as it is.
set -euo pipefail

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tool_cache=${RUNNER_TOOL_CACHE:-/nonexistent}

for python in python3 python python3.14 python3.13 python3.12 python3.11 \
  "$tool_cache"/Python/3.1[1-4].*/*/bin/python "$tool_cache"/Python/3.1[1-4].*/*/python.exe; do
  if "$python" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; then
    # -I keeps the checked repository's files from being imported, and -S the packages of the job's Python.
    exec "$python" -I -S -X utf8 "$scripts/start_action.py"
  fi
done

echo "::error title=cardlint could not run::It needs Python 3.11 or later. Add actions/setup-python before this step."
exit 2
