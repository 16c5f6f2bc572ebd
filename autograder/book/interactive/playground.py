"""Figures to play with. Python supplies the data, and `static/<name>.js` draws it."""

import json

import numpy as np
from docutils import nodes
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from autograder.book.interactive.element import element

logger = logging.getLogger(__name__)


class Playground(SphinxDirective):
    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        # It imports scikit-learn, which the rebuild of most pages can do without.
        from autograder.book.interactive import figures

        name = self.arguments[0]
        if name not in figures.FIGURES:
            known = ", ".join(figures.FIGURES)
            logger.warning(
                "unknown playground %r: choose from %s", name, known, location=self.get_location()
            )
            return []

        self.env.note_dependency(figures.__file__)
        data = json.dumps(figures.FIGURES[name](), default=np.ndarray.tolist, allow_nan=False)
        notice = nodes.raw("", "<noscript>This figure needs JavaScript.</noscript>", format="html")
        caption = element("figcaption", {})
        self.state.nested_parse(self.content, self.content_offset, caption)
        figure = element(
            "figure",
            {"class": "playground", "data-figure": name, "data-values": data},
            notice,
            caption,
        )
        figure["assets"] = ["playground.css", "plotly.min.js", "playground.js", f"{name}.js"]
        return [figure]
