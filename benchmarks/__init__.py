"""Measures speed and limits. ``make bench`` runs it; docs/measurements.md gives the method."""
