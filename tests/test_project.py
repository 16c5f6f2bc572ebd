"""Promises about the project as a whole."""

import ast
import re

import pytest

from autograder.errors import CourseError
from autograder.results import Result
from tests.courses import ROOT

DOCS = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
FORMAT_1 = """{"format": 1, "repairs": ["Graded `a.ipynb`."], "unanswered": [["hw", "b"]],
"marks": [{"notebook": "hw", "cell": "test-a", "title": "A", "score": 0.0, "state": "wrong",
"message": "No.", "mistake": "off", "choice": null, "section": null, "answers": ["a"], "doubt": "",
"work": [{"source": "a = 1", "error": ""}], "marked_for_other_work": null}]}"""


def test_imports_run_the_way_that_the_contributors_guide_says():
    table = (ROOT / "CONTRIBUTING.md").read_text().partition("| Module | Job |")[2]
    rows = [re.findall(r"`(\w+)", row) for row in re.findall(r"^\| (`.*?) \|", table, re.M)]
    level = {name: number for number, names in enumerate(rows) for name in names}
    upward = []
    for path in (ROOT / "autograder").rglob("[a-z]*.py"):
        part = path.relative_to(ROOT / "autograder").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            module = node.module if isinstance(node, ast.ImportFrom) else ""
            if module.startswith("autograder.") and level[module.split(".")[1]] < level[part]:
                upward.append((path.name, module))
    assert upward == []


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    targets = re.findall(r"(?:\]\(|src=\")([^)#:\"]+)[)#\"]", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_a_stored_result_of_format_1_opens():
    (mark,) = Result.from_json(FORMAT_1).marks
    assert (mark.cell, mark.mistake, mark.work[0].source) == ("test-a", "off", "a = 1")


def test_a_result_from_a_later_version_is_refused():
    with pytest.raises(CourseError, match="newer"):
        Result.from_json(FORMAT_1.replace('"format": 1', '"format": 99'))
