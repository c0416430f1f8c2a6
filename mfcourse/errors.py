"""The error that the command shows as one line, with no traceback."""


class CourseError(Exception):
    """Something that the user can put right; the message says how."""
