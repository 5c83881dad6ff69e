"""All work on one property under one deadline. Knows no source language."""
