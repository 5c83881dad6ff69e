"""What the editor shows of results: marks, their words, and their forms in LSP."""
