"""Scratch courses, and the cost of running a command in one."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from autograder.authoring.sample import write_sample_class
from autograder.authoring.source import read_assignments

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = Path(sys.executable).parent
_ENVIRONMENT = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}


@dataclass
class Cost:
    seconds: float
    megabytes: float  # the peak, summed over every process, with shared pages counted once


def run(folder: Path, *command: str, memory: bool = False) -> Cost:
    """Sampling memory slows the command a little, so it is done only on request."""
    start, peak = time.perf_counter(), 0
    with (folder / "log.txt").open("a") as log:
        process = psutil.Popen(command, cwd=folder, env=_ENVIRONMENT, stdout=log, stderr=log)
        while memory and process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            except psutil.Error:  # one of them ended meanwhile
                continue
            time.sleep(0.25)
        if code := process.wait():
            raise subprocess.SubprocessError(f"{command}: {code}\n{Path(log.name).read_text()}")
    return Cost(time.perf_counter() - start, peak / 2**20)


def scratch_course(folder: Path, names: list[str]) -> Path:
    """A copy of the course with these assignments, not yet released."""
    shutil.copytree(ROOT / "book", folder / "book")
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    for name in names:
        own = ROOT / "benchmarks" / "assignments" / name
        shutil.copytree(
            own if own.exists() else ROOT / "solutions" / name, folder / "solutions" / name
        )
    return folder


def with_class(released: Path, folder: Path, name: str, size: int) -> Path:
    """A copy of a released course, with `size` submissions that all differ and all attempt it."""
    shutil.copytree(released, folder)
    (assignment,) = read_assignments(folder, name)
    write_sample_class(folder, assignment, size + 1, blanks=0)
    students = sorted((folder / "submitted").iterdir())
    shutil.rmtree(students.pop(1))  # the blank one
    for student in students:
        path = student / name / f"{name}.ipynb"
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code" and cell["metadata"]["nbgrader"]["solution"]:
                cell["source"] = f"{''.join(cell['source'])}\n# by {student.name}"
        path.write_text(json.dumps(notebook, indent=1))
    return folder
