"""The checks of recorded calls."""
