"""`course build`: run the chapters, render the site, and add its downloads."""

import hashlib
import shutil
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import yaml
from filelock import FileLock

from autograder.authoring.bundle import write_student_bundle
from autograder.book.chromium import find_chromium
from autograder.book.contents import one_line, page_names, read_notebooks
from autograder.book.execute import run_chapters
from autograder.book.extension import BUNDLE, NOTEBOOKS
from autograder.book.notebooks import write_notebooks
from autograder.book.pdf import write_pdf
from autograder.book.render import render_pages
from autograder.errors import CourseError

PDF = "line-of-best-fit.pdf"
LIBRARIES_THAT_CHAPTERS_USE = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "torch")


def build_site(root: Path, *, pdf: bool = False) -> Path:
    """Build `root/book` and return the site's folder. A failed build leaves the last good site."""
    root = root.resolve()
    for needed in ("_config.yml", "_toc.yml", "book/matplotlibrc"):
        if not (root / needed).is_file():
            raise CourseError(f"There is no {needed} in {root}. Build from the course's folder.")
    chromium = find_chromium() if pdf else None
    build = root / "_build"
    site = build / "html"
    build.mkdir(exist_ok=True)
    with FileLock(build / "build.lock"):
        draft = _build_draft(root, build)
        _remove(site)
        draft.rename(site)
        if chromium:
            write_pdf(site, page_names(root), chromium, build / PDF)
    return site


def _build_draft(root: Path, build: Path) -> Path:
    notebooks = read_notebooks(root)
    inputs = _fingerprint(
        [root / "book" / "matplotlibrc", *_files_in(root / "course_data")],
        [version(library) for library in LIBRARIES_THAT_CHAPTERS_USE],
    )
    cache = build / "cache" / inputs
    if not cache.exists():
        _remove(cache.parent)
    run_chapters(root, notebooks, cache, _cell_timeout(root))

    # Sphinx warns about a page only when it parses it, and parses it only when it has changed.
    # So its parsed pages are kept only after a clean run with the same settings and extensions.
    work = build / "sphinx"
    clean_run = work / _fingerprint(
        [root / "_config.yml", root / "_toc.yml", *_files_in(Path(__file__).parent)],
        [inputs, str(root)],
    )
    draft = work / "html"
    _remove(draft if clean_run.exists() else work)
    clean_run.unlink(missing_ok=True)
    render_pages(root, page_names(root), cache, draft)
    clean_run.touch()

    write_notebooks(root, notebooks, draft / NOTEBOOKS)
    write_student_bundle(root, draft / BUNDLE)
    return draft


def _cell_timeout(root: Path) -> int:
    try:
        return yaml.safe_load((root / "_config.yml").read_bytes())["execute"]["timeout"]
    except yaml.YAMLError as error:
        raise CourseError(f"_config.yml cannot be read: {one_line(error)}") from error
    except (KeyError, TypeError) as error:
        raise CourseError("_config.yml must set execute.timeout.") from error


def _files_in(folder: Path) -> list[Path]:
    return sorted(p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts)


def _fingerprint(files: Iterable[Path], words: Iterable[str]) -> str:
    digest = hashlib.sha256(" ".join(words).encode())
    for path in files:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
