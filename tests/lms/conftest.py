"""A released course and a graded one, each built once and copied for every test."""

import shutil

import pytest

from tests.courses import CourseFolder, cell, five_points
from tests.lms.downloads import Classroom


def _copy(original, tmp_path):
    shutil.copytree(original.root, tmp_path / "course")
    return Classroom(tmp_path / "course", "hw")


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    return CourseFolder.plain(tmp_path_factory.mktemp("released"))


@pytest.fixture
def room(released, tmp_path):
    return _copy(released, tmp_path)


@pytest.fixture(scope="session")
def graded_once(released, tmp_path_factory):
    """From Canvas: `hw` earns 5, 3, 5 but late, and a review. `essay` awaits marking by hand."""
    room = _copy(released, tmp_path_factory.mktemp("graded"))
    essay = cell("why", "Because.", "markdown", grade=True, solution=True, points=5)
    CourseFolder.plain(room.root, {"essay": [*five_points(), essay]}, name="essay")
    room.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    room.set_due("2025-10-10 12:00:00 UTC")
    download = room.zip(
        {
            "onestudent_101_9001_hw.ipynb": room.answers(),
            "twostudent_102_9002_hw-1.ipynb": room.answers(b="b = 0"),
            "threestudent_LATE_103_9003_hw.ipynb": room.answers(),
            "fourstudent_104_9004_hw.pdf": "%PDF",
        }
    )
    room.printed = room.grade("--from", download)
    second = Classroom(room.root, "essay")
    work = {
        "onestudent_101_9101_essay.ipynb": second.answers(why="My reasons."),
        "twostudent_102_9102_essay.ipynb": second.answers(),
    }
    second.grade("--from", second.zip(work))
    return room


@pytest.fixture
def graded(graded_once, tmp_path):
    return _copy(graded_once, tmp_path)
