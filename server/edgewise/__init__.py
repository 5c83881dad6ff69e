"""Edgewise. Workers import this package inside users' interpreters, so it imports nothing."""
