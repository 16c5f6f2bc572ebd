"""A document node for the HTML tags that docutils has no node for, such as fieldset."""

from docutils import nodes
from sphinx.writers.html5 import HTML5Translator


class Element(nodes.General, nodes.TextElement):
    """Its children stay ordinary nodes, so maths, links and glued numbers work inside it."""


def element(tag: str, attributes: dict[str, str], *children: nodes.Node) -> Element:
    return Element("", "", *children, tag=tag, html_attributes=attributes)


def open_tag(writer: HTML5Translator, node: Element) -> None:
    writer.body.append(writer.starttag(node, node["tag"], "", **node["html_attributes"]))


def close_tag(writer: HTML5Translator, node: Element) -> None:
    if node["tag"] != "input":
        writer.body.append(f"</{node['tag']}>")
