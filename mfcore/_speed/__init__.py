"""How the algorithms are made fast. No lesson needs it."""
