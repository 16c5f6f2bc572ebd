"""Rewrites a chapter's MyST as the plain Markdown that JupyterLab and VS Code render."""

import re
from collections.abc import Mapping

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from myst_nb.core.variables import format_plain_text

from autograder.book.interactive.practice import as_markdown
from autograder.errors import CourseError

BLOCK_PARSER = MarkdownIt().use(colon_fence_plugin).use(myst_block_plugin).disable("inline")
DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
OPTIONS = re.compile(r"\A(?::[\w-]+:.*\n)+|\A---\n(?s:.*?)\n---\n")
ROLE = re.compile(r"\{([\w:-]+)\}`([^`]+)`")
LINK_WITHIN_BOOK = re.compile(r"(?<!!)\[([^\[\]]*)\]\((?!https?:|mailto:)([\w./#-]+)\)")
CODE_OR_MATHS = r"`[^`]+`|\\\$|\$\$[^$]+\$\$|\$[^$]+\$"
# Code and maths are matched too, and kept, so that `scores[i](x)` is not taken for a link.
INLINE = re.compile(rf"{ROLE.pattern}|{CODE_OR_MATHS}|{LINK_WITHIN_BOOK.pattern}")
CALLOUTS = {"attention", "caution", "danger", "hint", "important", "note", "tip", "warning"}
WRAPPERS = {
    "card",
    "container",
    "div",
    "grid",
    "grid-item",
    "grid-item-card",
    "tab-item",
    "tab-set",
}


def plain_markdown(text: str, glued: Mapping[str, str]) -> str:
    """Return `text` with glued values filled in, and no directive, role, label or page link."""
    lines = text.splitlines(keepends=True)
    pieces = []
    done = 0
    for token in BLOCK_PARSER.parse(text):
        if token.map is None:
            continue
        start, end = token.map
        if token.type in ("myst_target", "myst_line_comment"):
            replacement = ""
        elif token.type not in ("fence", "colon_fence"):
            continue
        elif directive := DIRECTIVE.match(token.info):
            block = _directive(directive[1], directive[2], OPTIONS.sub("", token.content), glued)
            indent = lines[start][: lines[start].index(token.markup)]
            replacement = _prefixed(f"\n{block.strip()}\n\n", indent)
        else:
            replacement = "".join(lines[start:end])
        pieces += [_inline("".join(lines[done:start]), glued), replacement]
        done = end
    return "".join([*pieces, _inline("".join(lines[done:]), glued)])


def _directive(name: str, argument: str, body: str, glued: Mapping[str, str]) -> str:
    if name == "math":
        return f"$$\n{argument}{body.strip()}\n$$"
    if name in ("code", "code-block"):
        return f"```{argument}\n{body.strip()}\n```"
    title, body = _inline(argument, glued), plain_markdown(body, glued).strip()
    if name == "practice":
        return as_markdown(title, body)
    if name == "playground":
        return _quote("On the site, this is a figure to play with", body)
    if name == "exercises":
        notebook = f"`{title}/{title}.ipynb`" if title else "an assignment"
        return f"Open {notebook} in the exercises folder, which you can download from the site."
    if name == "dropdown":
        return f"<details>\n<summary>\n\n**{title}**\n\n</summary>\n\n{body}\n\n</details>"
    if name == "admonition":
        return _quote(title, body)
    if name in CALLOUTS:
        return _quote(name.capitalize(), f"{title}\n{body}".strip())
    if name in WRAPPERS:
        return f"**{title}**\n\n{body}" if title and name.endswith(("card", "item")) else body
    raise CourseError(f"the {{{name}}} directive has no plain Markdown form")


def _inline(text: str, glued: Mapping[str, str]) -> str:
    def rewrite(match: re.Match[str]) -> str:
        role, content, link_text, link_target = match.groups()
        if role:
            return _role(role, content, glued)
        if link_target:
            # The reader may have only this notebook, so a link to another page would be dead.
            return _inline(link_text, glued) or link_target.removesuffix(".md").lstrip("#")
        return match[0]

    return INLINE.sub(rewrite, text)


def _role(name: str, content: str, glued: Mapping[str, str]) -> str:
    if name == "glue:text":
        key, _, spec = content.partition(":")
        if key not in glued:
            raise CourseError(f"{content} is not glued in this chapter")
        return format_plain_text(glued[key], spec).replace("$", r"\$")
    if name == "math":
        return f"${content}$"
    if name in ("doc", "ref", "term", "kbd", "guilabel"):
        return re.sub(r"\s*<[^<>]+>$", "", content)
    raise CourseError(f"the {{{name}}} role has no plain Markdown form")


def _quote(title: str, body: str) -> str:
    return _prefixed(f"**{title}**\n\n{body}", "> ")


def _prefixed(text: str, prefix: str) -> str:
    return "".join(f"{prefix}{line}".rstrip() + "\n" for line in text.splitlines())
