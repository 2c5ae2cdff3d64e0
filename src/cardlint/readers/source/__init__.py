"""Cards that a program builds, read without running it."""
