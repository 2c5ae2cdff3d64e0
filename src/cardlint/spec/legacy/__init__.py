"""Builds the 1.0 view of a card that has 0.x fields, one part of the card in each module."""
