"""YAML text: plain values as YAML 1.2 reads them, their positions, and edits of one key or scalar."""
