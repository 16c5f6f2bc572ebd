"""The Jinja environment of the feedback and report pages. It escapes everything by default."""

import jinja2
from markupsafe import Markup

from autograder.check.panel import prose

environment = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
environment.filters["prose"] = lambda text: Markup(prose(text))
environment.filters["number"] = lambda value: f"{round(value, 2):g}"
