"""Rules that span events. `scan` keeps their state in memory, and workers in a Faust table."""
