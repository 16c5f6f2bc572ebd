"""What an instructor does between commands, and what they then read."""

import contextlib
import csv
import os
import shutil
from unittest import mock

import jupytext
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from autograder.cli import app
from tests.courses import ENVIRONMENT, ROOT, CourseFolder


class Term(CourseFolder):
    """Runs `course` in this process, since a term takes many commands and start-up is most of each.

    A command that is to fail still gets a process, to show all that an instructor would see.
    """

    def run(self, program, *arguments, fails=False):
        if program != "course" or fails:
            return super().run(program, *arguments, fails=fails)
        with contextlib.chdir(self.root), mock.patch.dict(os.environ, ENVIRONMENT):
            done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output


def abridged(root, name, *parts):
    """One of this course's assignments, released with only these parts: the rest costs time."""
    source = jupytext.read(ROOT / "solutions" / name / f"{name}.py", fmt="py:percent")
    cells, keep = [], True
    for cell in source.cells:
        for kind in cell.metadata.keys() & {"exercise", "quiz", "written"}:
            keep = cell.metadata[kind] in parts
        cells += [cell] if keep else []
    source.cells = cells
    (root / "solutions" / name).mkdir(parents=True)
    jupytext.write(source, root / "solutions" / name / f"{name}.py", fmt="py:percent")
    shutil.copytree(ROOT / "book", root / "book")
    shutil.copy(ROOT / "nbgrader_config.py", root)
    course = Term(root, name)
    course.run("course", "release")
    return course


def copy_of(course, root):
    return Term(shutil.copytree(course.root, root), course.name)


def save_mark(course, student, cell, score):
    """Change the gradebook as formgrader's score box and its Resolve button do."""
    with course.gradebook() as book:
        grade = book.find_grade(cell, course.name, course.name, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()


def save_comment(course, student, cell, text):
    with course.gradebook() as book:
        book.find_comment(cell, course.name, course.name, student).manual_comment = text
        book.db.commit()


def exported(course):
    """Each student's score in `course export`'s sheet; None where it is left empty."""
    course.run("course", "export", course.name, "--output", "scores.csv")
    with (course.root / "scores.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return {row["student"]: float(row["score"]) if row["score"] else None for row in rows}


def report_of(course):
    course.run("course", "report", course.name)
    return parsed((course.root / "reports" / f"{course.name}.html").read_text("utf-8"))


def parsed(page):
    return BeautifulSoup(page, "html.parser")


def words(element):
    return " ".join(element.get_text().split())
