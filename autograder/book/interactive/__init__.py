"""The Sphinx extension behind the `{practice}` and `{playground}` directives."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.fileutil import copy_asset
from sphinx.util.typing import ExtensionMetadata

from autograder.book.interactive.element import Element, close_tag, open_tag
from autograder.book.interactive.playground import Playground
from autograder.book.interactive.practice import Practice


def copy_assets(app: Sphinx) -> None:
    if app.builder.format == "html":
        folder = app.outdir / "_static" / "interactive"
        copy_asset(Path(__file__).parent / "static", folder)
        copy_asset(str(files("plotly") / "package_data" / "plotly.min.js"), folder)


def link_assets(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Link only what the page uses, because Plotly weighs several megabytes."""
    if doctree is None:
        return
    users = [node for node in doctree.findall(Element) if "assets" in node]
    needed = [name for node in users for name in node["assets"]]
    for name in dict.fromkeys(needed):
        if name.endswith(".css"):
            app.add_css_file(f"interactive/{name}")
        else:
            app.add_js_file(f"interactive/{name}", loading_method="defer")


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_node(Element, html=(open_tag, close_tag))
    app.add_directive("practice", Practice)
    app.add_directive("playground", Playground)
    app.connect("builder-inited", copy_assets)
    app.connect("html-page-context", link_assets)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
