"""The regex engine: a Hyperscan filter, then an exact confirmation in C."""
