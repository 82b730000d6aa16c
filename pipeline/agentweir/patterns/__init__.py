"""The regex engine: a Hyperscan filter, then an exact confirmation in C.

docs/internals/regex-engine.md explains how it works.
"""
