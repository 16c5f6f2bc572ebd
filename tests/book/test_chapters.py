"""The real chapters: their shape, their results, and the notebooks that readers download."""

import json
import os
import re
import tomllib
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from autograder.book.contents import page_names, read_notebooks
from autograder.book.execute import run_notebook

ROOT = Path(__file__).parents[2]
OTHER_PAGES = ("index", "setup", "cheat-sheet", "glossary", "credits")
CHAPTERS = [name for name in page_names(ROOT) if name not in OTHER_PAGES]
FIGURES = sorted(Path(__file__).with_name("figures").glob("*.toml"))
MYST = re.compile(
    r"\{[\w:-]+\}`|(```|:::|~~~)\{|^\(.+\)=$|^:\w+:|\]\([\w-]*(\.md|#)|- \[[ x]\]", re.M
)


def parsed(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def downloaded(site, name):
    return nbformat.read(site / "notebooks" / f"{name}.ipynb", as_version=4)


@pytest.fixture(scope="module")
def sources():
    return read_notebooks(ROOT)


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_has_every_part(site, name):
    article = parsed(site / f"{name}.html").article

    assert article.select(".goals li")
    assert article.select("#takeaways li")
    assert len(article.select("#practice .practice")) >= 4
    assert f"{name}/{name}.ipynb" in article.select_one("#exercises .exercises").text
    assert article.select(".exercises a[href='line-of-best-fit.zip']")
    assert article.select(f"a[href='notebooks/{name}.ipynb']")


@pytest.mark.parametrize("figures", FIGURES, ids=lambda path: path.stem)
def test_results_match_the_known_figures(site, figures):
    ran = site.parent / "sphinx" / "jupyter_execute" / f"{figures.stem}.glue.json"
    glued = json.loads(ran.read_bytes())
    wrong = {}
    for key, expected in tomllib.loads(figures.read_text(encoding="utf-8")).items():
        value = float(glued[key]["data"]["text/plain"])
        if isinstance(expected, list):
            matches = expected[0] <= value <= expected[1]
        else:
            matches = round(value, len(expected.partition(".")[2])) == float(expected)
        if not matches:
            wrong[key] = f"{value}, not {expected}"

    assert wrong == {}


@pytest.mark.parametrize("name", CHAPTERS)
def test_download_holds_the_visible_code_and_plain_markdown(site, sources, name):
    notebook = downloaded(site, name)
    nbformat.validate(notebook)
    _style, *code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")

    assert code == [
        cell.source
        for cell in sources[name].cells
        if cell.cell_type == "code" and "remove-cell" not in cell.metadata.get("tags", [])
    ]
    assert "myst_nb" not in "".join(code)
    assert [leftover[0] for leftover in MYST.finditer(prose)] == []
    assert "## Takeaways" in prose


@pytest.mark.parametrize("name", ["baselines", "workflow"])
def test_download_runs(site, name):
    notebook = downloaded(site, name)
    run_notebook(notebook, dict(os.environ), timeout=300)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_bundle_holds_the_notebook_that_the_page_names(site):
    with zipfile.ZipFile(site / "line-of-best-fit.zip") as bundle:
        assert any(name.endswith("baselines/baselines.ipynb") for name in bundle.namelist())


def test_every_link_within_the_site_leads_somewhere(site):
    pages = {f"{name}.html": parsed(site / f"{name}.html") for name in page_names(ROOT)}
    ids = {name: {"", *(tag["id"] for tag in page.select("[id]"))} for name, page in pages.items()}
    broken = []
    for name, page in pages.items():
        for link in page.select("a[href]"):
            url = urlsplit(unquote(link["href"]))
            target = url.path or name
            found = url.fragment in ids[target] if target in ids else (site / target).is_file()
            if not (url.scheme or found):
                broken.append(f"{name}: {link['href']}")

    assert broken == []
