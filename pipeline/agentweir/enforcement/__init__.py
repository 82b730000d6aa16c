"""Decides about a call before it runs, for the guard, the tap and the Python API."""
