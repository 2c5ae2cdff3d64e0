"""Previous versions and changed files."""
