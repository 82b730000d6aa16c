"""Where rules come from: fetching, the manifest and its lock, and loading."""
