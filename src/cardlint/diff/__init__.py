"""What changed between two versions of a card, and whom it breaks."""
