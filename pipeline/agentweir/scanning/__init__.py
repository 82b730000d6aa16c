"""Builds the scanner that the settings name, and feeds it records on one core or several."""
