"""One self-contained feedback page for each student."""

import os
from collections.abc import Iterator
from pathlib import Path

import yaml

from autograder.course import Course
from autograder.files import write_whole
from autograder.publish.pages import environment
from autograder.record.standings import Standing, standings


def feedback_page(course: Course, name: str, student: str) -> Path:
    return course.feedback(name, student) / f"{name}.html"


def write_feedback(course: Course, name: str) -> Iterator[Standing]:
    """Bring each page up to date with the gradebook, yielding each standing as it goes."""
    template, site = environment.get_template("feedback.html"), _site_address(course, name)
    for standing in standings(course, name):
        page = template.render(name=name, standing=standing, site=site).encode()
        path = feedback_page(course, name, standing.student)
        if not path.exists() or path.read_bytes() != page:
            write_whole(path, page)
        # `nbgrader release_feedback` matches a page to its submission by this file.
        stamp = course.autograded(name, standing.student) / "timestamp.txt"
        if stamp.exists():
            write_whole(path.with_name(stamp.name), stamp.read_bytes())
        yield standing


def _site_address(course: Course, name: str) -> str:
    """The published book if _config.yml names it, or else the copy built on this machine."""
    config = course.root / "_config.yml"
    settings = yaml.safe_load(config.read_bytes()) if config.exists() else None
    published = ((settings or {}).get("html") or {}).get("baseurl")
    local = os.path.relpath(course.root / "_build" / "html", course.feedback(name, "student"))
    return str(published or Path(local).as_posix()).rstrip("/")
