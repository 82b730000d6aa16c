"""Writes the settings that make a coding agent ask the guard."""
