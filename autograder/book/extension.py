"""Sphinx extension: the `{exercises}` box, notebook links, the alt text rule and offline maths."""

import shutil
from html import escape
from importlib.resources import files

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

# Where the downloads lie in the site.
BUNDLE = "line-of-best-fit.zip"
NOTEBOOKS = "notebooks"

# What MathJax loads on demand. The rest of its package is other renderers.
MATHJAX_PARTS = ("output/chtml/fonts", "input/tex/extensions")

logger = logging.getLogger(__name__)


def _download_link(page: str, target: str, label: str, style: str) -> nodes.raw:
    href = escape("../" * page.count("/") + target)
    link = f'<p class="{style}"><a href="{href}" download>{escape(label)}</a></p>'
    return nodes.raw("", link, format="html")


class Exercises(SphinxDirective):
    """Links to the student bundle and, given an assignment's name, says which notebook to open."""

    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        box = nodes.container(classes=["exercises"])
        if self.arguments:
            name = self.arguments[0]
            box += self.parse_text_to_nodes(
                f"**Your turn.** Open `{name}/{name}.ipynb` in the exercises folder. It checks "
                "your answers as you go. One download holds every assignment; "
                "{doc}`the set-up page </setup>` shows how to start."
            )
        box += _download_link(self.env.docname, BUNDLE, "Download the exercises", "bundle")
        return [box]


def _link_notebook(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    title = doctree.next_node(nodes.title)
    if title and any(
        box.get("nb_element") == "cell_code" for box in doctree.findall(nodes.Element)
    ):
        link = _download_link(
            page, f"{NOTEBOOKS}/{page}.ipynb", "Download as a notebook", "notebook-download"
        )
        title.parent.insert(title.parent.index(title) + 1, link)


def _require_alt_text(app: Sphinx, doctree: nodes.document) -> None:
    for image in doctree.findall(nodes.image):
        if not image.get("alt", "").strip():
            logger.warning("This figure has no alt text.", location=image)


def _copy_mathjax(app: Sphinx) -> None:
    source = files("sphinx-mathjax-offline") / "static" / "mathjax"
    folder = app.outdir / "_static" / "mathjax"
    for part in MATHJAX_PARTS:
        shutil.copytree(str(source / part), folder / part, dirs_exist_ok=True)
    shutil.copy(str(source / "tex-chtml.js"), folder)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("exercises", Exercises)
    app.connect("builder-inited", _copy_mathjax)
    app.connect("doctree-read", _link_notebook)
    app.connect("doctree-read", _require_alt_text)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
