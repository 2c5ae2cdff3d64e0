"""What `cardlint init` finds in a repository, and the hook, workflow and config that it writes for it."""
