"""Times each everyday command, and the student's check: python -m benchmarks.commands"""

import contextlib
import io
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from autograder.authoring.source import assignment_names
from benchmarks.timing import ROOT, run, scratch_course, with_class


def check_overheads(name: str) -> list[float]:
    """Seconds in each solved check of a released notebook, less the time in its test function."""
    import nbformat
    from IPython.core.interactiveshell import InteractiveShell

    from autograder import check

    folder, shell, overheads = Path("exercises", name).resolve(), InteractiveShell.instance(), []
    solved = {cell.id: cell for cell in nbformat.read(f"source/{name}/{name}.ipynb", 4).cells}
    in_test, observe = 0.0, check.observe_test

    def timed_observe(test: Any, without: str) -> Any:
        nonlocal in_test
        start = time.perf_counter()
        seen = observe(test, without)
        in_test = time.perf_counter() - start
        return seen

    check.notebook_folder, check.observe_test = folder, timed_observe
    for cell in nbformat.read(folder / f"{name}.ipynb", 4).cells:
        if cell.cell_type == "code":
            in_test, start = 0.0, time.perf_counter()
            with contextlib.redirect_stdout(io.StringIO()):
                shell.run_cell(
                    (solved[cell.id] if cell.metadata.nbgrader.solution else cell).source
                ).raise_error()
            if cell.metadata.nbgrader.grade:
                overheads.append(time.perf_counter() - start - in_test)
    check.observe_test = observe
    return overheads


def main() -> None:
    names = assignment_names(ROOT)
    with TemporaryDirectory() as scratch:
        course = scratch_course(Path(scratch, "course"), names)
        stock = min(run(course, "nbgrader", "--version").seconds for _ in range(3))
        print(f"{'nbgrader --version':34}{stock:7.2f} s")

        def show(folder: Path, *arguments: str, label: str = "") -> None:
            seconds = run(folder, "course", *arguments).seconds
            print(
                f"{label or ' '.join(arguments):34}{seconds:7.2f} s {seconds / stock:6.2f}x",
                flush=True,
            )

        show(course, "--help")
        for verb in ("release", "verify"):
            show(course, verb)
            show(course, verb, "baselines")
        one = with_class(course, Path(scratch, "one"), "baselines", 1)
        show(one, "grade", "baselines", label="grade, one submission")
        show(one, "export", "baselines", "--output", "scores.csv", label="export, one submission")
        show(one, "report", "baselines", label="report, one submission")

        with contextlib.chdir(course):
            overheads = [seconds for name in names for seconds in check_overheads(name)]
        median, worst = 1000 * statistics.median(overheads), 1000 * max(overheads)
        print(f"{len(overheads)} checks: median {median:.1f} ms, worst {worst:.1f} ms")


if __name__ == "__main__":
    main()
