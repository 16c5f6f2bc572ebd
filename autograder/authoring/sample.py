"""A made-up class, whose answers are the assignment's references, alternatives and mistakes."""

import json
import random
import shutil
from pathlib import Path

from autograder.authoring.source import Assignment, Part
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import write_whole


def copy_for_sample(course: Course, name: str, scratch: Path) -> None:
    """Make `scratch` a course with this one released assignment, and no tie to any real class."""
    if not course.key(name).exists():
        raise CourseError(f"'{name}' has not been released here. Run `course release {name}`.")
    shutil.copytree(course.source(name), scratch / "source" / name)
    shutil.copytree(course.release(name), scratch / "exercises" / name)
    write_whole(scratch / "keys" / f"{name}.json", course.key(name).read_bytes())
    settings = (course.folder / "nbgrader_config.py").read_text("utf-8")
    # The real settings may name a gradebook and folders elsewhere.
    write_whole(scratch / "nbgrader_config.py", f"{settings}\nc.CourseDirectory.clear()\n")
    site = (course.folder / "_build" / "html").as_uri()
    write_whole(scratch / "_config.yml", json.dumps({"html": {"baseurl": site}}))


def fill_in(released: bytes, answers: dict[str, str]) -> bytes:
    """The student's notebook with these answers, by cell."""
    notebook = json.loads(released)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return json.dumps(notebook, indent=1).encode()


def sample_answers(
    assignment: Assignment, skill: float, chance: random.Random, blanks: float = 0.2
) -> dict[str, str]:
    """A part is right with probability `skill`. Of the rest, `blanks` are left untouched."""
    answers = {}
    for part in assignment.parts():
        right = chance.random() < skill
        if right or chance.random() >= blanks:
            answers[part.name] = _answer(assignment, part, right, chance)
    return answers


def _answer(assignment: Assignment, part: Part, right: bool, chance: random.Random) -> str:
    if part.kind == "written":
        return (
            "A model-written sample answer: the model beats the baseline, but misses the extremes."
        )
    if part.kind == "quiz":
        letters = [letter for letter in part.options if (letter == part.answer) == right]
        return f'{assignment.quiz_variable(part)} = "{chance.choice(letters)}"'
    wrong = [mistake.code for mistake in part.mistakes]
    return chance.choice([part.worked, *part.alternatives] if right else wrong)


def write_sample_class(root: Path, assignment: Assignment, size: int, blanks: float = 0.2) -> None:
    """The first student gets everything right and the second hands in a blank."""
    name, chance = assignment.name, random.Random(0)
    released = (root / "exercises" / name / f"{name}.ipynb").read_bytes()
    for number in range(1, size + 1):
        skill = 1.0 if number == 1 else chance.uniform(0.35, 0.95)
        answers = {} if number == 2 else sample_answers(assignment, skill, chance, blanks)
        student = f"student-{number:0{max(2, len(str(size)))}}"
        write_whole(
            root / "submitted" / student / name / f"{name}.ipynb", fill_in(released, answers)
        )
