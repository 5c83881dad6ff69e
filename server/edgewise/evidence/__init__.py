"""What executions have shown, and its storage. Knows no source language."""
