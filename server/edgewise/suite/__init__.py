"""Campaigns on many properties: sharing out time and cores. The command and pytest use it."""
