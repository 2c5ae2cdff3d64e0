"""Turns text into values, positions and edits. Nothing here knows about A2A."""
