"""The one engine of the hook, the Action, the command and the API. Each file is a stage, and run.py composes them."""
