"""One self-contained feedback page for each student."""

from collections.abc import Iterator
from pathlib import Path

from autograder.course import Course
from autograder.files import write_whole
from autograder.publish.pages import environment, site_address
from autograder.publish.quizzes import read_quizzes
from autograder.record.standings import Standing, standings


def feedback_page(course: Course, name: str, student: str) -> Path:
    return course.feedback(name, student) / f"{name}.html"


def write_feedback(course: Course, name: str) -> Iterator[Standing]:
    """Bring each page up to date with the gradebook, yielding each standing as it goes."""
    template = environment.get_template("feedback.html")
    site, quizzes = site_address(course, course.feedback(name, "_")), read_quizzes(course, name)
    for standing in standings(course, name):
        page = template.render(name=name, standing=standing, site=site, quizzes=quizzes).encode()
        path = feedback_page(course, name, standing.student)
        if not path.exists() or path.read_bytes() != page:
            write_whole(path, page)
        # `nbgrader release_feedback` matches a page to its submission by this file.
        stamp = course.autograded(name, standing.student) / "timestamp.txt"
        if stamp.exists():
            write_whole(path.with_name(stamp.name), stamp.read_bytes())
        yield standing
