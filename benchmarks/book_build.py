"""Times a cold build of the book, and rebuilds after one edit, in a scratch copy of the course.

Run it on a quiet machine: python -m benchmarks.book_build [CHAPTER ...]
The code of each chapter named is edited in turn; by default, that of every chapter.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.book.contents import read_notebooks
from benchmarks.timing import ROOT, run

COLD_TARGET = 180
REBUILD_TARGET = 30


def build_within(target: int, label: str, course: Path) -> bool:
    seconds = run(course, "course", "build").seconds
    verdict = "within" if seconds <= target else "OVER"
    print(f"{label:<40}{seconds:6.1f} s  {verdict} {target} s", flush=True)
    return seconds <= target


def append(chapter: Path, text: str) -> None:
    with chapter.open("a", encoding="utf-8") as file:
        file.write(f"\n{text}\n")


def main() -> int:
    chapters = sys.argv[1:] or list(read_notebooks(ROOT))
    with TemporaryDirectory() as folder:
        course = Path(folder)
        for name in ("book", "course_data", "exercises"):
            shutil.copytree(ROOT / name, course / name)
        for name in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / name, course)

        met = [build_within(COLD_TARGET, "cold build", course)]
        append(course / "book" / f"{chapters[0]}.md", "One more sentence.")
        met.append(build_within(REBUILD_TARGET, f"prose edit in {chapters[0]}", course))
        for name in chapters:
            append(course / "book" / f"{name}.md", "```{code-cell} ipython3\n1 + 1\n```")
            met.append(build_within(REBUILD_TARGET, f"code edit in {name}", course))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
