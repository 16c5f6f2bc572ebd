"""`course verify` finds faulty tests, and the example in the authors' guide is sound."""

import contextlib
import re

import pytest

from autograder.authoring.keys import build_key
from autograder.authoring.source import read_assignments
from autograder.authoring.trials import Trials
from autograder.authoring.verify import find_problems
from autograder.errors import CourseError
from tests.courses import ROOT

pytestmark = pytest.mark.xdist_group("verify")

GUIDE = (ROOT / "docs/writing-exercises.md").read_text()
EXAMPLE = (
    '# %% role="setup"\nimport numpy as np\n\n' + re.search("```python\n(.*?)```", GUIDE, re.S)[1]
)


@pytest.fixture(scope="module")
def trials():
    with contextlib.closing(Trials([])) as started:
        yield started


def problems(source, folder, trials):
    (folder / "solutions/demo").mkdir(parents=True)
    (folder / "solutions/demo/demo.py").write_text(source)
    (assignment,) = read_assignments(folder)
    return find_problems(assignment, build_key(ROOT, assignment, trials), trials)


def test_the_guides_example_is_sound(tmp_path, trials):
    assert problems(EXAMPLE, tmp_path, trials) == []


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("max(abs(error)", "min(abs(error)", "alternative 1 (seed 1) is wrong"),
        (
            "np.abs(actual - predicted).mean()",
            "np.abs(actual - predicted).max()",
            "'mean-for-max' passes",
        ),
        (
            "np.abs(actual - predicted).mean()",
            "(actual - predicted).max()",
            "reported as kept-the-sign",
        ),
        ("default_rng(5)", "default_rng()", "the reference (seed 1) is wrong"),
        ("    ### BEGIN HIDDEN TESTS\n", "", "needs a visible and a hidden observation"),
        ('role="hint"', 'role="reasoning"', "needs two hints"),
    ],
)
def test_a_faulty_exercise_is_reported(tmp_path, trials, old, new, problem):
    assert problem in "\n".join(problems(EXAMPLE.replace(old, new), tmp_path, trials))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('role="hint"', 'role="clue"', "there is no role 'clue'"),
        ("baselines-gain", "nowhere", "labels no heading"),
        ("    ### BEGIN SOLUTION\n", "", "no ### BEGIN SOLUTION"),
        ("return np.abs(actual - predicted).max()", "return 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_malformed_source_is_refused_with_its_cause(tmp_path, trials, old, new, cause):
    with pytest.raises(CourseError, match=cause):
        problems(EXAMPLE.replace(old, new), tmp_path, trials)
