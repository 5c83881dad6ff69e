"""What the user can ask for: commands, and the requests of a view of tests."""
