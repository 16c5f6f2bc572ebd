"""Compare what a check observed with its key. Every verdict in the course is decided here."""

import math
import re
from typing import Any, NamedTuple

from autograder.check.values import difference, shape_of, unlabelled

RIGHT, WRONG, CRASHED, NOT_ATTEMPTED = "right", "wrong", "crashed", "not attempted"
STARTER = "starter"
METRICS = {"r2": "R²", "rmse": "RMSE", "mae": "MAE", "accuracy": "accuracy"}

Json = dict[str, Any]


class Verdict(NamedTuple):
    state: str
    message: str = ""
    mistake: str | None = None


_BORROWED = Verdict(
    WRONG,
    "Your code calls the library that this exercise asks you to do without. Write the steps "
    "yourself, and compare with the library in a cell of its own.",
    "borrowed",
)


def judge(key: Json, seen: Json, discreet: bool = False) -> Verdict:
    """Judge one check.

    `seen` holds `values` by label and, if the check stopped early, `missing` (the name of an
    answer not yet written) or `error`. It holds `borrowed` if the answer called what the exercise
    rules out. A discreet verdict is safe to show after hidden tests.
    """
    if seen.get("borrowed"):
        return _BORROWED
    values, error = seen["values"], seen.get("error")
    faults = [
        f"{label[0].upper()}{label[1:]} {fault}"
        for label, wanted in key["wanted"].items()
        if label in values and (fault := _fault(values[label], wanted, discreet))
    ]
    complete = key["wanted"].keys() <= values.keys()
    if complete and not faults and not error and not seen.get("missing"):
        return Verdict(RIGHT)

    matches = [known for known in key["mistakes"] if _repeats(known, seen, key["wanted"])]
    if matches:
        known = max(matches, key=lambda known: len(known["values"]) + bool(known["error"]))
        if known["name"] == STARTER:
            return Verdict(NOT_ATTEMPTED, "This still behaves like the code you were given.")
        return Verdict(WRONG, known["says"], known["name"])
    if faults:
        return Verdict(WRONG, faults[0] if faults[0].endswith("?") else f"{faults[0]}.")
    if seen.get("missing"):
        return Verdict(NOT_ATTEMPTED, f"There is no answer in `{seen['missing']}` yet.")
    if not error:
        return Verdict(CRASHED, "The check did not run to its end.")
    detail = "" if discreet or not error["message"] else f": {error['message']}"
    line = f"\n\nYour line: `{error['line']}`" if error["line"] else ""
    return Verdict(CRASHED, f"Running your answer raised `{error['type']}`{detail}{line}")


def signature(error: Json) -> str:
    """An error less its numbers, so that one mistake matches itself on inputs of any size."""
    return f"{error['type']}: {re.sub(r'[0-9]+', '', error['message'])[:50]}"


def _repeats(known: Json, seen: Json, wanted: Json) -> bool:
    """Whether `seen` goes wrong in every way that the known mistake does."""
    if known["error"] and not (seen.get("error") and signature(seen["error"]) == known["error"]):
        return False
    return all(
        label in seen["values"] and same(seen["values"][label], value, wanted[label])
        for label, value in known["values"].items()
    )


def same(got: Any, value: Any, wanted: Json) -> bool:
    return got == value or not difference(got, value, wanted["rtol"], wanted["atol"], True)


def accepts(wanted: Json, got: Any) -> bool:
    return not _fault(got, wanted, discreet=True)


def _fault(got: Any, wanted: Json, discreet: bool) -> str | None:
    if "targets" not in wanted:
        return difference(got, wanted["value"], wanted["rtol"], wanted["atol"], discreet)

    targets, predictions = wanted["targets"], unlabelled(got)
    if shape_of(predictions) == (len(targets), 1):
        predictions = [row[0] for row in predictions]
    if shape_of(predictions) != (len(targets),) or not all(
        isinstance(number, int | float) and math.isfinite(number) for number in predictions
    ):
        return "should hold one finite number for each row"
    value = score(wanted["metric"], targets, predictions)
    low, high = wanted.get("at_least", -math.inf), wanted.get("at_most", math.inf)
    if low <= value <= high:
        return None
    goal = f"at least {low:g}" if "at_least" in wanted else f"at most {high:g}"
    reached = "" if discreet else f", and yours is {value:.4g}"
    return f"must reach a score ({METRICS[wanted['metric']]}) of {goal}{reached}"


def score(metric: str, targets: list[float], predictions: list[float]) -> float:
    errors = [target - guess for target, guess in zip(targets, predictions, strict=True)]
    if metric == "accuracy":
        return errors.count(0) / len(errors)
    if metric == "mae":
        return sum(map(abs, errors)) / len(errors)
    squared = sum(error * error for error in errors)
    if metric == "rmse":
        return math.sqrt(squared / len(errors))
    mean = sum(targets) / len(targets)
    return 1 - squared / sum((target - mean) ** 2 for target in targets)
