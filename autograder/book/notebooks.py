"""Writes each chapter as a notebook for readers to download and run."""

import json
from copy import deepcopy
from pathlib import Path

import nbformat
from myst_nb.ext.glue import extract_glue_data_cell
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.book.markdown import plain_markdown
from autograder.errors import CourseError

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# The prose names colours, and panels need their room, so these settings travel with the code.
STYLE_SETTINGS = ("axes.prop_cycle", "figure.figsize", "figure.constrained_layout.use")


def glued_values(notebook: NotebookNode) -> dict[str, str]:
    """Return the text of each value that a chapter glued when it ran, by key."""
    return {
        key: output["data"]["text/plain"]
        for cell in deepcopy(notebook.cells)  # extraction changes the cell
        for key, output in extract_glue_data_cell(cell)
    }


def write_notebooks(root: Path, chapters: dict[str, NotebookNode], folder: Path) -> None:
    """Write chapters that have run as plain notebooks, with no outputs."""
    style = _style_code(root / "book" / "matplotlibrc")
    for name, chapter in chapters.items():
        path = folder / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            text = nbformat.writes(_for_readers(chapter, style))
        except CourseError as error:
            raise CourseError(f"book/{name}.md cannot become a notebook: {error}.") from error
        path.write_bytes(text.encode())
        # The twin that book.js loads when the site is opened from disk.
        twin = f"saveNotebook({json.dumps(path.name)}, {json.dumps(text)});"
        path.with_suffix(".ipynb.js").write_text(twin, encoding="utf-8")


def _for_readers(chapter: NotebookNode, style: str) -> NotebookNode:
    values = glued_values(chapter)
    cells = []
    for cell in chapter.cells:
        if "remove-cell" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "code":
            cells.append(new_code_cell(cell.source))
        elif text := plain_markdown(cell.source, values).strip():
            cells.append(new_markdown_cell(text))
    cells.insert(1, new_code_cell(style))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _style_code(matplotlibrc: Path) -> str:
    lines = matplotlibrc.read_text(encoding="utf-8").splitlines()
    settings = [line.split(":", 1) for line in lines if line.startswith(STYLE_SETTINGS)]
    return "\n".join(
        [
            "# This notebook needs the libraries from the book's set-up page.",
            "# This cell gives its figures the book's colours and size.",
            "import matplotlib.pyplot as plt",
            "",
            *(f'plt.rcParams["{key}"] = {value.strip()!r}' for key, value in settings),
        ]
    )
