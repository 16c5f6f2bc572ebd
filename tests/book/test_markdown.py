"""MyST to the plain Markdown of downloaded notebooks."""

import pytest

from autograder.book.markdown import plain_markdown
from autograder.errors import CourseError

GLUED = {"mae": "53320.4", "best": "'ridge'"}


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        (r"\${glue:text}`mae:,.0f` for {glue:text}`best`", r"\$53,320 for ridge"),
        ("(label)=\n## Heading", "## Heading"),
        ("[the last\nchapter](workflow.md#split), {ref}`this <label>`", "the last\nchapter, this"),
        ("[`fit`](#label) and {term}`bias`", "`fit` and bias"),
        ("```{warning}\nOff by {glue:text}`mae:.0f`.\n```", "> **Warning**\n>\n> Off by 53320."),
        ("```{admonition} Goals\n:class: goals\n- one\n```", "> **Goals**\n>\n> - one"),
        (":::{math}\nx^2\n:::", "$$\nx^2\n$$"),
    ],
)
def test_myst_becomes_plain(myst, plain):
    assert plain_markdown(myst, GLUED).strip() == plain


@pytest.mark.parametrize(
    "text",
    [
        "[docs](https://example.org/page.md)",
        "`models[0](x)`",
        "$E[y](x)$ and $$\nf[i](x)\n$$",
        "```python\n(a)=\nmodels[0](x)\n```",
    ],
)
def test_code_maths_and_outside_links_are_kept(text):
    assert plain_markdown(text, GLUED) == text


def test_directive_within_a_dropdown_is_rewritten():
    plain = plain_markdown("````{dropdown} Why\n```{note}\nBecause.\n```\n````", GLUED)

    assert plain.strip().startswith("<details>")
    assert "> **Note**\n>\n> Because." in plain


def test_unknown_directive_is_refused_rather_than_left_in():
    with pytest.raises(CourseError, match="sidebar"):
        plain_markdown("```{sidebar} Aside\nText.\n```", GLUED)
