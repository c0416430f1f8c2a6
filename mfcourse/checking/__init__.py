"""Judging an answer. The self-check and the grader share everything here."""
