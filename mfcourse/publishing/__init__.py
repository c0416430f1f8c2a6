"""Everything that is generated from the lessons and the solutions."""
