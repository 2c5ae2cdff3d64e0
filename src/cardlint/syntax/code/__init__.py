"""The values that a program writes down, read without running it. Nothing here knows A2A.

A front end in `languages/` turns a tree-sitter tree into the expressions of `tree`, and records the program's names.
`changes` works out which lists and objects other code alters, and `evaluate` gives an expression's value.
"""
