"""Code that runs beside the user's code, in the project's own runtime."""
