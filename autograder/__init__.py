"""The helper that test cells import, the grader, and the `course` command."""
