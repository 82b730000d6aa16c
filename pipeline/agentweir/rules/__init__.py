"""What a rule says: its model, ATR's format, its logic, and tuning."""
