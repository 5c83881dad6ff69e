"""The language server. Nothing else knows LSP."""
