"""From bytes to cards and calls."""
