"""The GitHub Action: its inputs and event, the base to compare with, and what it posts."""
