"""The checks of an Agent Card."""
