"""Finds the browser that prints the PDF and runs the site's tests."""

import os
import shutil

from autograder.errors import CourseError

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_chromium() -> str:
    """Return the program that the CHROMIUM environment variable names, or else one on PATH."""
    if chosen := os.environ.get("CHROMIUM"):
        if path := shutil.which(chosen):
            return path
        raise CourseError(f"CHROMIUM is set to {chosen}, which is not a program.")
    for program in PROGRAMS:
        if path := shutil.which(program):
            return path
    raise CourseError(
        "Chromium is not on PATH. Install it (Debian: apt install chromium), "
        "or set CHROMIUM to the path of Chromium or Chrome."
    )
