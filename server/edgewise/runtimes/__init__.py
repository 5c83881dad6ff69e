"""Finding properties, and starting and supervising the workers that run them."""
