"""The Action: its event, its base, and what it posts."""
