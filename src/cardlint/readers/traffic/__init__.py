"""Reads each form of traffic fixture into calls."""
