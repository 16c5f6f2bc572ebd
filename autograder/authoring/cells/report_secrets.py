"""A notebook cell, run after an exercise's secret cell: hands what that defined to the release."""

import json

from IPython.display import display

from autograder.check import OBSERVATION
from autograder.check.values import plain, unlabelled

secrets = {
    "unseen": {name: plain(rows) for name, rows in globals().get("unseen", {}).items()},
    "bounds": {
        label: {**bound, "targets": unlabelled(plain(bound["targets"]))}
        for label, bound in globals().get("bounds", {}).items()
    },
}
display({OBSERVATION: json.dumps(secrets)}, raw=True)
