"""Fixtures that several test folders share."""

import os
from pathlib import Path

import pytest
from filelock import FileLock

from autograder.errors import CourseError

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The real book's site, built once a run however many workers ask for it."""
    from autograder.book.build import build_site

    run_folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run_folder = run_folder.parent
    built = run_folder / "site-built"
    with FileLock(run_folder / "site.lock"):
        if not built.exists():
            built.write_text(str(build_site(ROOT)), encoding="utf-8")
    return Path(built.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium.

    It lasts one module, because Playwright keeps an event loop running in this thread, which
    would get in the way of later tests that start kernels.
    """
    from playwright.sync_api import sync_playwright

    from autograder.book.chromium import find_chromium

    try:
        program = find_chromium()
    except CourseError as error:
        pytest.fail(str(error), pytrace=False)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as app,
    ):
        yield app
