"""The lessons' figures, one module a lesson. They draw results; they compute none."""
