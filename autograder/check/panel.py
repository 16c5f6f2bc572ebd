"""What a student sees under a check."""

import html
import re
from dataclasses import dataclass

from autograder.check.verdict import CRASHED, NOT_ATTEMPTED, RIGHT, WRONG

ANSWERED = "answered"
LOOKS = {
    RIGHT: ("#009E73", "✓ Right"),
    WRONG: ("#D55E00", "✗ Wrong"),
    CRASHED: ("#E69F00", "! Crashed"),
    NOT_ATTEMPTED: ("#888888", "○ Not attempted"),
    ANSWERED: ("#0072B2", "● Answered"),
}


def prose(text: str) -> str:
    """Text as HTML. Blank lines part paragraphs, backticks mark code, and the rest is inert."""
    # JupyterLab would read the text between two dollar signs as maths.
    escaped = html.escape(text).replace("$", "<span>$</span>")
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped)
    return "".join(f'<p style="margin:.4em 0">{part}</p>' for part in marked.split("\n\n") if part)


def folded(steps: list[tuple[str, str]]) -> str:
    """Nest each (title, HTML) step inside the one before, so that they open one at a time."""
    if not steps:
        return ""
    (title, body), rest = steps[0], steps[1:]
    summary = f'<summary style="cursor:pointer;margin:.4em 0">{title}</summary>'
    return f"<details>{summary}{body}{folded(rest)}</details>"


@dataclass
class Panel:
    colour: str
    title: str
    text: str
    more_html: str = ""

    def __repr__(self) -> str:
        return f"{self.title}\n{self.text}"

    def _repr_html_(self) -> str:
        style = f"border-left:4px solid {self.colour};background:{self.colour}14;padding:.5em 1em"
        title = f"<strong>{html.escape(self.title)}</strong>"
        return f'<div style="{style}">{title}{prose(self.text)}{self.more_html}</div>'
