"""Running campaigns in the campaign process, and what is known of each property."""
