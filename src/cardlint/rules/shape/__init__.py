"""The checks of keys, types and required fields, for cards and traffic alike."""
