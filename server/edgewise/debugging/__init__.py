"""Running one witness under an editor's debugger."""
