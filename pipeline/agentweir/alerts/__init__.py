"""The alert: its fields, identity, evidence and exports."""
