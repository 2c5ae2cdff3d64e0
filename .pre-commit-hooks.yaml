- id: cardlint
  name: cardlint
  description: Checks A2A Agent Cards and traffic fixtures, and blocks breaking changes that are not accepted.
  entry: cardlint hook
  language: python
  files: &ours '(?i)\.(json|jsonl|ndjson|sse|http|rest|har|ya?ml|py|[cm]?[jt]s|[jt]sx|go|java|cs)$'
  # The default, [file], would leave out a card that is a symbolic link.
  types: []
  # pre-commit passes no deleted file, and skips a hook that gets none.
  always_run: true
  require_serial: true
  # Warnings and accepted breaks show on a commit that passes. A clean run prints nothing.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: cardlint-fix
  name: cardlint --fix
  description: As cardlint, and first fixes what has one right answer.
  entry: cardlint hook --fix
  language: python
  files: *ours
  types: []
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
