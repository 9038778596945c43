"""Measures a result the same way whichever tool made it. It shares no code with Vix."""
