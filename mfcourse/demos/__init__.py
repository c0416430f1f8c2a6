"""Live demonstrations: controls that redraw a figure from real computation."""
