"""The helper that every test cell imports.

A test cell only observes. It hands over plain values, and the verdict comes from comparing them
with a key that the reference solution produced:

    @check.exercise("fit-and-score")
    def _(observe):
        observe("`mae`", mae)
"""

import html
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.check.observing import CheckFailed, observe_test, previous_cell_error
from autograder.check.panel import ANSWERED, LOOKS, NOT_RUN, Panel, Progress, folded, prose
from autograder.check.verdict import NOT_ATTEMPTED, RIGHT, WRONG, Json, Verdict, judge

KEY_FILE = "checks.json"
UNSEEN_FILE = "unseen.json"
KEYS_VARIABLE = "COURSE_KEYS"
# Set by the grader, which judges outside this process and wants only the observations.
OBSERVE_VARIABLE = "COURSE_OBSERVE_ONLY"
OBSERVATION = "application/x-observation"
CHOICE = "your choice"

notebook_folder = Path.cwd()  # noted now, in case an answer changes folder
_states: dict[str, str] = {}


def exercise(name: str, without: str = "") -> Callable[[Callable[..., None]], None]:
    """Run the decorated function now, as the check called `name`.

    `without` names a package that the answer must not call, such as "sklearn".
    """
    return lambda test: _conclude(name, observe_test(test, without))


def quiz(name: str, variable: str) -> None:
    """Check the letter that the notebook holds in `variable`."""
    answer = sys._getframe(1).f_globals.get(variable, ...)
    if answer is ...:
        _conclude(name, {"values": {}, "missing": variable})
        return
    letter = re.fullmatch(r"[\W_]*([a-z])[\W_]*", answer.lower()) if type(answer) is str else None
    _conclude(name, {"values": {CHOICE: letter[1] if letter else ""}})


def unseen(name: str) -> Any:
    """Inputs that only hidden tests get, as a DataFrame or an array."""
    import numpy as np
    import pandas as pd

    inputs = (
        _read(notebook_folder / UNSEEN_FILE) if OBSERVE_VARIABLE in os.environ else _key()["unseen"]
    )
    value = inputs[name]
    return pd.DataFrame(value["table"]) if isinstance(value, dict) else np.array(value)


def progress() -> None:
    """Show where each check stood when it last ran."""
    if "NBGRADER_EXECUTION" in os.environ:
        return
    checks = _key()["checks"]
    _show(Progress([(_states.get(name, NOT_RUN), key["title"]) for name, key in checks.items()]))


def _conclude(name: str, seen: Json) -> None:
    if OBSERVE_VARIABLE in os.environ:
        _show({OBSERVATION: json.dumps(seen)}, raw=True)
        return

    stage, book = os.environ.get("NBGRADER_EXECUTION"), _key()
    key = book["checks"][name]
    choice = seen["values"].get(CHOICE)
    if "options" in key and choice is not None and choice not in key["options"]:
        letters = ", ".join(f'`"{letter}"`' for letter in key["options"])
        verdict = Verdict(WRONG, f"Give one letter, in quotes: one of {letters}.")
    elif "options" in key and choice and not book["full"]:
        verdict = Verdict(ANSWERED, f"You chose `{choice}`. It is marked after you hand in.")
    else:
        verdict = judge(key, seen, discreet=stage == "autograde")

    _states[name] = verdict.state
    text = verdict.message
    if verdict.state == RIGHT:
        follow = "The visible checks pass. Hidden tests follow when your work is graded."
        text = key.get("why", "Every test passes.") if book["full"] else follow
    elif verdict.state == NOT_ATTEMPTED:
        step = "Give one letter, in quotes," if "options" in key else "Write your code"
        text += f" {step} in the answer cell. Run that cell, then this check."
    if not stage and verdict.state in (RIGHT, WRONG, ANSWERED) and previous_cell_error():
        text += (
            "\n\nThe cell that you last ran stopped with an error, so this may be an old answer."
        )
    _show(Panel(*LOOKS[verdict.state], text, "" if stage else _help(key, verdict)))
    if stage and verdict.state not in (RIGHT, ANSWERED):
        raise CheckFailed(f"{verdict.state}. {verdict.message}")


def _help(key: Json, verdict: Verdict) -> str:
    hints = [] if verdict.state == RIGHT else key.get("hints", [])
    steps = [(f"Hint {number}", prose(hint)) for number, hint in enumerate(hints, 1)]
    if solution := key.get("solution"):
        code = f"<pre><code>{html.escape(solution['code'])}</code></pre>"
        steps.append(("Worked solution", code + prose(solution["reasoning"])))
    return folded(steps)


def _key() -> Json:
    key = _read(notebook_folder / KEY_FILE)
    if os.environ.get("NBGRADER_EXECUTION") != "autograde":
        return key
    # Falling back on the visible checks here would hand out marks unearned.
    if KEYS_VARIABLE not in os.environ:
        raise CheckFailed(f"{KEYS_VARIABLE} is not set: grade with the course's nbgrader_config.py")
    return _read(Path(os.environ[KEYS_VARIABLE], f"{key['assignment']}.json"))


def _read(path: Path) -> Json:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        raise CheckFailed(
            f"{path} is missing. Keep the notebook in the folder it came in."
        ) from None


def _show(thing: Any, raw: bool = False) -> None:
    from IPython.display import display

    display(thing, raw=raw)
