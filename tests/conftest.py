from hypothesis import settings

# The same examples on every run, and no timing: a test never depends on luck or load.
settings.register_profile("course", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("course")
