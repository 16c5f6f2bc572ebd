"""Savings for any process of ours that goes on to import the Jupyter stack."""

import gc
import sys


def speed_up_imports() -> None:
    # jsonschema would spend over a second building this optional parser for IRIs, which no
    # notebook holds. None in sys.modules makes its import fail, and jsonschema do without.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # the default collects over and over during the imports
