"""The classroom: figures, demonstrations, data, checks, the grader and the builders."""
