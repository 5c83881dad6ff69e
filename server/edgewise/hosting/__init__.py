"""The language server's campaign process, which keeps runtimes and campaigns warm."""
