"""Files as the user sees them now: their text, their properties, and where lines have moved."""
