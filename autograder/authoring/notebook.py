"""Lay an assignment out as an nbgrader source notebook."""

from importlib.resources import files
from typing import Any

import nbformat
from nbformat import NotebookNode, v4

from autograder.authoring.source import Assignment, Part

_IMPORT = "from autograder import check\n\n"
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def student_text(name: str) -> str:
    return (files(__package__) / "student" / name).read_text("utf-8")


def test_code(code: str) -> str:
    return f"{_IMPORT}\n{code}"


def test_id(name: str) -> str:
    return f"{name}-test"


def source_notebook(assignment: Assignment) -> NotebookNode:
    cells = []
    for position, item in enumerate(assignment.contents):
        if item is None:
            cells.append(_text("how-it-works", student_text("how-it-works.md").strip()))
            cells.append(_cell("code", "set-up", assignment.setup, locked=True))
        elif isinstance(item, str):
            cells.append(_text(f"text-{position}", item))
        else:
            cells.append(_text(f"{item.name}-prompt", _with_points(item)))
            cells += _answer_and_tests(item, assignment)
    cells.append(_text("hand-in", student_text("hand-in.md").strip().format(name=assignment.name)))
    cells.append(_cell("code", "progress", f"{_IMPORT}check.progress()", locked=True))
    return v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})


def notebook_text(notebook: NotebookNode) -> str:
    return nbformat.writes(notebook) + "\n"


def _with_points(part: Part) -> str:
    points = sum(test.points for test in part.tests) or part.points
    heading, _, rest = part.prompt.partition("\n")
    return f"{heading} ({points:g} point{'s' * (points != 1)})\n{rest}"


def _answer_and_tests(part: Part, assignment: Assignment) -> list[NotebookNode]:
    cells = [_cell("code", f"{part.name}-given", part.given, locked=True)] if part.given else []
    if part.kind == "written":
        marked = {"solution": True, "grade": True, "points": part.points}
        return [*cells, _cell("markdown", part.name, part.answer, **marked)]

    if part.kind == "quiz":
        variable = assignment.quiz_variable(part)
        answer, starter = (
            f'{variable} = "{part.answer}"',
            f"{variable} = ...  # one letter, in quotes",
        )
        tests = [(part.name, part.points, f'{_IMPORT}check.quiz("{part.name}", "{variable}")')]
    else:
        answer, starter = part.answer, part.starter
        tests = [(test.name, test.points, test_code(test.code)) for test in part.tests]
    cells.append(_cell("code", part.name, answer, solution=True))
    if starter:
        cells[-1].metadata["starter"] = starter
    for name, points, code in tests:
        cells.append(_cell("code", test_id(name), code, grade=True, locked=True, points=points))
    return cells


def _text(name: str, text: str) -> NotebookNode:
    return _cell("markdown", name, text, locked=True)


def _cell(kind: str, name: str, source: str, **roles: Any) -> NotebookNode:
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    about = {"schema_version": 3, "grade_id": name, **flags, **roles}
    make = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    return make(source, id=name, metadata={"nbgrader": about})
