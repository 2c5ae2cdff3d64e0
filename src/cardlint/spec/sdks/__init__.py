"""What each official SDK calls the parts of a card, and what it fills in. These modules are data."""
