"""One module for each format that keeps HTTP exchanges. Each says how to read one entry."""
