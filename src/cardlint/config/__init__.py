"""The optional configuration file."""
