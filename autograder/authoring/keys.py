"""Build an assignment's keys from what its reference answers and known mistakes yield."""

import json
import math
import re
from pathlib import Path
from typing import Any

from autograder.authoring.notebook import test_id
from autograder.authoring.source import Assignment, Mistake, Part
from autograder.authoring.trials import Trials, observations, require_no_failure
from autograder.check import CHOICE
from autograder.check.verdict import STARTER, Json, accepts, signature
from autograder.errors import CourseError

FORMAT = 1


def build_key(root: Path, assignment: Assignment, trials: Trials) -> Json:
    """The full key. Each wanted value is marked visible or not, for `student_key` to go by."""
    exercises = assignment.parts("exercise")
    secrets = {part.name: trials.secrets(assignment, part) for part in exercises}
    unseen = {name: rows for each in secrets.values() for name, rows in each["unseen"].items()}
    started = {
        part.name: (
            trials.attempt(assignment, part, part.answer, unseen),
            trials.attempt(assignment, part, part.answer, unseen, visible_only=True),
            [(each, trials.attempt(assignment, part, each.code, unseen)) for each in _known(part)],
        )
        for part in exercises
    }

    checks: Json = {}
    for part in assignment.parts("exercise", "quiz"):
        about = {"title": part.title, "answer": part.name, "section": _section(root, part)}
        if part.kind == "quiz":
            checks[part.name] = {**about, "cell": test_id(part.name), **_quiz_key(part)}
            continue
        reference, visible, mistakes = started[part.name]
        what = f"{assignment.name}: the reference answer to '{part.name}'"
        require_no_failure(reference.result() + visible.result(), what)
        for name, seen in observations(part, reference).items():
            if stop := seen.get("error") or seen.get("missing"):
                raise CourseError(f"{what} stops its test: {stop}")
            shown = observations(part, visible)[name]["values"]
            wanted = _wanted(seen, secrets[part.name]["bounds"], shown)
            known = (
                _deviation(each, observations(part, run)[name], wanted) for each, run in mistakes
            )
            checks[name] = {
                **about,
                "title": part.title if len(part.tests) == 1 else f"{part.title} ({name})",
                "cell": test_id(name),
                "wanted": wanted,
                "mistakes": [each for each in known if each["values"] or each["error"]],
                "hints": part.hints,
                "solution": {"code": part.worked, "reasoning": part.reasoning},
            }
    written = {
        part.name: {"title": part.title, "section": _section(root, part)}
        for part in assignment.parts("written")
    }
    header = {"format": FORMAT, "assignment": assignment.name, "source": assignment.digest}
    return {**header, "full": True, "unseen": unseen, "checks": checks, "written": written}


def student_key(key: Json) -> Json:
    """Only what the visible checks need. It is built up by name, so nothing slips in unlisted."""
    checks = {}
    for name, check in key["checks"].items():
        wanted = {label: each for label, each in check["wanted"].items() if each["visible"]}
        mistakes = [
            {
                "name": known["name"],
                "says": known["says"],
                "values": {
                    label: known["values"][label] for label in wanted if label in known["values"]
                },
                "error": known["error"] if known["stops_visibly"] else None,
            }
            for known in check["mistakes"]
        ]
        checks[name] = {
            **{field: check[field] for field in ("title", "hints", "options") if field in check},
            "wanted": wanted,
            "mistakes": [known for known in mistakes if known["values"] or known["error"]],
        }
    return _rounded({"assignment": key["assignment"], "full": False, "checks": checks})


def key_text(key: Json) -> str:
    text = json.dumps(key, indent=1, ensure_ascii=False)
    # One line for each run of numbers, so that a diff shows structure.
    return re.sub(r"\[[-+.,\w\s]*\]", lambda run: " ".join(run[0].split()), text) + "\n"


def nearly_equal(one: Any, other: Any, rtol: float = 1e-5, atol: float = 1e-7) -> bool:
    """Whether two keys differ only in the last digits, which vary with the processor."""
    if isinstance(one, dict) and isinstance(other, dict):
        rtol, atol = max(rtol, one.get("rtol", 0) / 2), max(atol, one.get("atol", 0) / 2)
        if "wanted" in one:  # a check's mistakes are as noisy as its noisiest value
            tolerances = one["wanted"].values()
            rtol = max([rtol, *(each["rtol"] / 2 for each in tolerances)])
            atol = max([atol, *(each["atol"] / 2 for each in tolerances)])
        return list(one) == list(other) and nearly_equal(
            [*one.values()], [*other.values()], rtol, atol
        )
    if isinstance(one, list) and isinstance(other, list):
        pairs = zip(one, other, strict=False)
        return len(one) == len(other) and all(nearly_equal(*pair, rtol, atol) for pair in pairs)
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=rtol, abs_tol=atol) or repr(one) == repr(other)
    return one == other


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_rounded(part) for part in value]
    return float(f"{value:.12g}") if isinstance(value, float) else value


def _known(part: Part) -> list[Mistake]:
    return ([Mistake(STARTER, "", part.starter)] if part.starter else []) + part.mistakes


def _wanted(seen: Json, bounds: Json, shown: Json) -> Json:
    return {
        label: {
            **bounds.get(label, {"value": value}),
            **seen["tolerances"][label],
            "visible": label in shown,
        }
        for label, value in seen["values"].items()
    }


def _deviation(mistake: Mistake, seen: Json, wanted: Json) -> Json:
    """A mistake is known by just those observations in which it goes wrong."""
    values = seen["values"]
    return {
        "name": mistake.name,
        "says": mistake.says,
        "values": {
            label: values[label]
            for label in wanted
            if label in values and not accepts(wanted[label], values[label])
        },
        "error": signature(seen["error"]) if "error" in seen else None,
        "stops_visibly": any(
            each["visible"] and label not in values for label, each in wanted.items()
        ),
    }


def _quiz_key(part: Part) -> Json:
    wrong = {letter: why for letter, why in part.options.items() if letter != part.answer}
    return {
        "options": list(part.options),
        "why": part.options[part.answer],
        "wanted": {CHOICE: {"value": part.answer, "rtol": 0, "atol": 0, "visible": False}},
        "mistakes": [
            {"name": f"option-{letter}", "says": why, "values": {CHOICE: letter}}
            | {"error": None, "stops_visibly": False}
            for letter, why in wrong.items()
        ],
    }


def _section(root: Path, part: Part) -> Json:
    """The place in the book that teaches this part."""
    for chapter in sorted(root.glob("book/*.md")):
        pattern = rf"^\({re.escape(part.section)}\)=\n#+ (.*)"
        if heading := re.search(pattern, chapter.read_text("utf-8"), re.MULTILINE):
            title = heading[1].replace("$R^2$", "R²").replace("$", "").replace("`", "")
            return {"chapter": chapter.stem, "label": part.section, "title": title}
    raise CourseError(
        f"'{part.name}' points to ({part.section})=, which labels no heading in book/."
    )
