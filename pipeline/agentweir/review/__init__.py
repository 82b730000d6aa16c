"""Checks rules before they run: self-tests, lint, diff, explain, suggest and evaluation."""
