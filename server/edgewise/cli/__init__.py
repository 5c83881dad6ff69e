"""The command line: commands and report formats."""
