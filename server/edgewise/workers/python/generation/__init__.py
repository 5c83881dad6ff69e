"""Fresh choices and mutations of earlier ones. Everything here is on the hot path."""
