"""The build's guards and its cache, on a book of one chapter."""

import json
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

from autograder.book.build import build_site
from autograder.errors import CourseError

ROOT = Path(__file__).parents[2]
HEADER = """---
jupytext:
  text_representation: {extension: .md, format_name: myst}
kernelspec: {display_name: Python 3, language: python, name: python3}
---
# Lesson
"""
DRAW = """from IPython.display import SVG
SVG('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')"""


def cell(code, alt=None):
    metadata = f"---\nmystnb: {{image: {{alt: {alt}}}}}\n---\n" if alt else ""
    return f"```{{code-cell}} ipython3\n{metadata}{code}\n```"


def write_lesson(root, *blocks):
    (root / "book" / "lesson.md").write_text("\n\n".join([HEADER, *blocks]), encoding="utf-8")


@pytest.fixture
def course(tmp_path):
    root = tmp_path / "my course"
    for folder in ("book/_static", "course_data", "exercises"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in ("_config.yml", "book/matplotlibrc"):
        shutil.copy(ROOT / file, root / file)
    (root / "_toc.yml").write_text("format: jb-book\nroot: index\nchapters:\n- file: lesson\n")
    (root / "book" / "index.md").write_text("# Welcome\n\nRead [the lesson](lesson.md).\n")
    return root


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", r"lesson.md:9: the cell raised ZeroDivisionError"),
        ("import warnings; warnings.warn('look out')", r"lesson.md:9: .*stderr.*look out"),
    ],
)
def test_bad_cell_fails_every_build(course, code, cause):
    write_lesson(course, cell(code))

    for _ in range(2):
        with pytest.raises(CourseError, match=cause):
            build_site(course)
    assert not (course / "_build" / "html").exists()


def test_warnings_fail_every_build(course):
    write_lesson(course, "{glue:text}`never-glued` and [a link](nowhere.md)", cell(DRAW))

    for _ in range(2):
        with pytest.raises(CourseError) as failure:
            build_site(course)
        for cause in ("never-glued", "nowhere", "no alt text"):
            assert cause in str(failure.value)


def test_chapter_runs_again_only_when_its_inputs_change(course, tmp_path):
    runs = tmp_path / "runs"
    code = f"with open({str(runs)!r}, 'a') as log: log.write('x')\n{DRAW}"
    write_lesson(course, cell(code, alt="A square"))
    build_site(course)

    write_lesson(course, "New prose.", cell(code, alt="A square"))
    page = (build_site(course) / "lesson.html").read_text(encoding="utf-8")
    assert "New prose." in page and 'alt="A square"' in page
    assert runs.read_text() == "x"

    # A second cell that fails ends these builds early.
    (course / "book" / "index.md").write_text(HEADER + cell("1 / 0"))
    for count, changed in enumerate(["book/matplotlibrc", "course_data/__init__.py"], start=2):
        with (course / changed).open("a") as file:
            file.write("# edited\n")
        with pytest.raises(CourseError, match="ZeroDivisionError"):
            build_site(course)
        assert len(runs.read_text()) == count
    assert (course / "_build" / "html" / "lesson.html").exists()


def test_site_and_pdf_hold_the_book_and_nothing_else(course, tmp_path, monkeypatch):
    for private in ("solutions/lesson.md", "keys/lesson.md", "book/draft.md"):
        (course / private).parent.mkdir(exist_ok=True)
        (course / private).write_text("# Topsecret\n")
    other_kernel = tmp_path / "jupyter" / "kernels" / "python3"
    other_kernel.mkdir(parents=True)
    (other_kernel / "kernel.json").write_text(
        json.dumps({"argv": ["another-python"], "display_name": "Other", "language": "python"})
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    write_lesson(
        course,
        cell("import matplotlib; print('dots', matplotlib.rcParams['figure.dpi'])"),
        "```{dropdown} Why\nFolded away, $\\frac{a}{b}$.\n```",
        "~~~{practice} Is `1` odd?\n- [x] Yes.\n\n  Halve it.\n- [ ] No.\n\n  Try again.\n~~~",
    )

    site = build_site(course, pdf=True)

    files = [path for path in site.rglob("*") if path.is_file()]
    assert [path for path in files if b"topsecret" in path.read_bytes().lower()] == []
    pdf = PdfReader(course / "_build" / "line-of-best-fit.pdf")
    text = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    for expected in ("Welcome", "dots 130", "Folded away", "Halve it.", "Try again."):
        assert expected in text
    assert "frac" not in text


def test_missing_page_is_named(course):
    with pytest.raises(CourseError, match="no book/lesson.md"):
        build_site(course)


def test_folder_without_a_book_is_refused(tmp_path):
    with pytest.raises(CourseError, match="no _config.yml"):
        build_site(tmp_path)


def test_pdf_without_chromium_says_what_to_install(course, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CHROMIUM", raising=False)

    with pytest.raises(CourseError, match="install chromium"):
        build_site(course, pdf=True)
