"""Turns the pages into HTML with Jupyter Book.

Sphinx keeps global state and prints as it goes, so it gets a process of its own.
"""

import subprocess
import sys
from pathlib import Path

from autograder.errors import CourseError
from autograder.startup import speed_up_imports

MOST_WARNINGS_SHOWN = 10


def render_pages(root: Path, pages: list[str], cache: Path, destination: Path) -> None:
    """Write the pages' HTML. Sphinx's working files go beside `destination`."""
    # -P: a folder in the working directory must not stand in for an installed package.
    command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, root, cache, destination, *pages]
    result = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8")
    if result.returncode == 0:
        return
    log = root / "_build" / "sphinx.log"
    log.write_text(result.stdout + result.stderr, encoding="utf-8")
    lines = [line.removeprefix(f"{root}/") for line in result.stderr.splitlines() if line.strip()]
    shown = "\n".join(lines[-MOST_WARNINGS_SHOWN:])
    raise CourseError(f"The book has errors or warnings (all are in {log}):\n{shown}")


def _run_jupyter_book(root: Path, cache: Path, destination: Path, pages: list[str]) -> bool:
    from jupyter_book.sphinx import build_sphinx
    from sphinx.util.console import nocolor

    nocolor()
    status = build_sphinx(
        root / "book",
        destination,
        noconfig=True,
        path_config=root / "_config.yml",
        confoverrides={
            "external_toc_path": (root / "_toc.yml").as_posix(),
            "include_patterns": [f"{page}.md" for page in pages],
            "nb_execution_cache_path": str(cache),
            "latex_individualpages": False,
        },
        # Only edited pages are parsed again, but all are written, so every link is checked.
        force_all=True,
        warningiserror=True,
        keep_going=True,
    )
    return status == 0


if __name__ == "__main__":
    speed_up_imports()
    folders = [Path(argument) for argument in sys.argv[1:4]]
    sys.exit(0 if _run_jupyter_book(folders[0], folders[1], folders[2], sys.argv[4:]) else 1)
