"""Practice questions. Radio buttons and a style sheet do the marking, with no script."""

import re
from dataclasses import dataclass
from textwrap import dedent, indent

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from autograder.book.interactive.element import Element, element

logger = logging.getLogger(__name__)

OPTION_MARK = re.compile(r"^[-*] \[([ xX])\] ", re.MULTILINE)
BLANK_LINE = re.compile(r"\n[ \t]*\n")


@dataclass(frozen=True)
class Option:
    text: str
    explanation: str
    is_right: bool


def parse_body(body: str) -> tuple[str, list[Option]]:
    """Return whatever precedes the options, such as a code sample, and the options."""
    preamble, *parts = OPTION_MARK.split(body)
    options = []
    for mark, item in zip(parts[::2], parts[1::2], strict=True):
        text, *explanation = BLANK_LINE.split(item, maxsplit=1)
        options.append(
            Option(" ".join(text.split()), dedent("".join(explanation)).strip(), mark != " ")
        )
    return preamble.strip(), options


def faults(options: list[Option]) -> list[str]:
    found = [f"has no explanation for {o.text!r}" for o in options if not o.explanation]
    right = sum(option.is_right for option in options)
    if right != 1:
        found.append(f"needs exactly one [x] option, not {right}")
    return found


def as_markdown(question: str, body: str) -> str:
    """The question for a notebook: lettered options, and the answer folded away."""
    preamble, options = parse_body(body)
    choices, answers = [], []
    for number, option in enumerate(options):
        letter = chr(ord("A") + number)
        verdict = "right" if option.is_right else "wrong"
        choices.append(f"- **{letter}.** {option.text}")
        answers.append(f"- **{letter} is {verdict}.**\n{indent(option.explanation, '  ')}")
    blocks = [
        f"**Question.** {question}",
        preamble,
        "\n".join(choices),
        "<details>\n<summary>Answer</summary>",
        *answers,
        "</details>",
    ]
    return "\n\n".join(filter(None, blocks))


class Practice(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True

    def run(self) -> list[nodes.Node]:
        preamble, options = parse_body("\n".join(self.content))
        for fault in faults(options):
            logger.warning("practice question %s", fault, location=self.get_location())

        # The page's name keeps groups apart when all chapters are printed as one page.
        group = f"{self.env.docname}-practice-{self.env.new_serialno('practice')}"
        question = element(
            "fieldset",
            {"class": "practice"},
            element("legend", {}, *self.inline(self.arguments[0])),
            *self.blocks(preamble),
            *(self.option(option, group) for option in options),
        )
        question["assets"] = ["practice.css"]
        return [question]

    def option(self, option: Option, group: str) -> Element:
        kind, verdict = ("right", "Right.") if option.is_right else ("wrong", "Not quite.")
        radio = element("input", {"type": "radio", "name": group, "autocomplete": "off"})
        explanation = element(
            "div",
            {"class": "practice-explanation"},
            element("strong", {"class": "practice-verdict"}, nodes.Text(verdict)),
            *self.blocks(option.explanation),
        )
        return element(
            "div",
            {"class": f"practice-option practice-{kind}"},
            element("label", {}, radio, element("span", {}, *self.inline(option.text))),
            element("div", {"aria-live": "polite"}, explanation),
        )

    def inline(self, text: str) -> list[nodes.Node]:
        parsed, messages = self.state.inline_text(text, self.lineno)
        return [*parsed, *messages]

    def blocks(self, text: str) -> list[nodes.Node]:
        holder = nodes.container()
        self.state.nested_parse(StringList(text.splitlines()), self.content_offset, holder)
        return holder.children
