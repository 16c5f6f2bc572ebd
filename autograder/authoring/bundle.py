"""The zip that a student downloads: notebooks, data, the helper and a guide."""

import io
import zipfile
from importlib.resources import files
from pathlib import Path

from autograder.check import KEY_FILE
from autograder.files import write_whole

_PACKAGES = {"autograder": ["__init__.py", "check/*.py"], "course_data": ["*.py", "*.csv.gz"]}


def write_student_bundle(root: Path, destination: Path) -> None:
    """Only the two released files of each assignment go in, whatever else lies beside them."""
    notebooks = {}
    for key in sorted(root.glob(f"exercises/*/{KEY_FILE}")):
        name = key.parent.name
        for file in (key, key.with_name(f"{name}.ipynb")):
            notebooks[f"{name}/{file.name}"] = file.read_bytes()
    write_bundle(notebooks, destination)


def write_bundle(notebooks: dict[str, bytes], destination: Path) -> None:
    student = files(__package__) / "student"
    entries = {name: (student / name).read_bytes() for name in ("README.md", "pyproject.toml")}
    for package, patterns in _PACKAGES.items():
        folder = Path(__file__).parents[2] / package
        for file in sorted(file for pattern in patterns for file in folder.glob(pattern)):
            entries[f"helper/{package}/{file.relative_to(folder).as_posix()}"] = file.read_bytes()

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as bundle:
        for name, content in (entries | notebooks).items():
            entry = zipfile.ZipInfo(f"{destination.stem}/{name}")  # a fixed date: the same bytes
            entry.external_attr = 0o644 << 16
            bundle.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_whole(destination, archive.getvalue())
