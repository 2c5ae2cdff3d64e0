"""Runs the checks over files: pairing, previous versions, policy and positions."""
