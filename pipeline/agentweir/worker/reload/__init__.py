"""Keeps a running worker on the latest rules that are fit to run."""
