"""Counts what became of records, for summaries, metrics and the traffic table."""
