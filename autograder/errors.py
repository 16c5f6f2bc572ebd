"""The one exception that the `course` command shows as a line rather than a traceback."""


class CourseError(Exception):
    """Something the user can put right. The message names the cause and, if it can, the cure."""
