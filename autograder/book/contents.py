"""What the book holds, according to `_toc.yml`."""

from pathlib import Path

import yaml
from myst_nb.core.read import (
    MystMetadataParsingError,
    is_myst_markdown_notebook,
    read_myst_markdown_notebook,
)
from nbformat import NotebookNode
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from autograder.errors import CourseError


def page_names(root: Path) -> list[str]:
    """Return every page's name in reading order, the landing page first."""
    try:
        site_map = parse_toc_yaml(root / "_toc.yml")
    except (MalformedError, yaml.YAMLError) as error:
        raise CourseError(f"_toc.yml cannot be read: {one_line(error)}") from error

    def walk(name: str) -> list[str]:
        return [name, *(page for child in site_map[name].child_files() for page in walk(child))]

    return walk(site_map.root.docname)


def read_notebooks(root: Path) -> dict[str, NotebookNode]:
    """Return the pages that hold code, by name, in reading order and not yet run."""
    notebooks = {}
    for name in page_names(root):
        path = root / "book" / f"{name}.md"
        if not path.is_file():
            raise CourseError(f"_toc.yml lists {name}, but there is no book/{name}.md.")
        text = path.read_text(encoding="utf-8")
        try:
            if is_myst_markdown_notebook(text):
                notebooks[name] = read_myst_markdown_notebook(text, add_source_map=True, path=path)
        except (MystMetadataParsingError, yaml.YAMLError) as error:
            raise CourseError(f"book/{name}.md cannot be read: {one_line(error)}") from error
    return notebooks


def one_line(message: object) -> str:
    return " ".join(str(message).split())
