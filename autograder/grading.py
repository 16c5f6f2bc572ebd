"""The pipeline: collect, recover, run, judge and record each submission of a class."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder.assignment import Assignment
from autograder.check import UNSEEN_FILE
from autograder.collect.submission import Submission, read_submission
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.judge import judge_notebook
from autograder.record.autograded import autograded_notebook
from autograder.record.recorder import Graded, Recorder
from autograder.recover.choosing import Choice, choose_notebooks
from autograder.recover.template import ANSWER
from autograder.results import Result
from autograder.run import limits
from autograder.run.notebooks import cores, place_files, run_notebooks
from autograder.run.parent import WarmParent
from autograder.run.results import CellResult

_SAVE_EVERY = 1.0  # seconds of work that a killed run can have to do again


@dataclass
class Grader:
    course: Course
    assignment: Assignment
    parent: WarmParent

    def grade_class(self, students: list[str], force: bool, on_done: Callable[[int], None]) -> int:
        """Returns how many submissions were graded; the rest were up to date."""
        with self.course.gradebook() as gradebook:
            recorder = Recorder(gradebook, self.assignment.name)
            stored = {} if force else recorder.fingerprints()
            batch: list[Graded] = []
            count, saved = 0, time.monotonic()
            for finished in self._in_parallel(students, stored):
                on_done(len(finished))
                batch += filter(None, finished)
                if batch and time.monotonic() - saved > _SAVE_EVERY:
                    recorder.record(batch)
                    count, batch, saved = count + len(batch), [], time.monotonic()
            if batch:
                recorder.record(batch)
        return count + len(batch)

    def _in_parallel(
        self, students: list[str], stored: dict[str, str]
    ) -> Iterator[list[Graded | None]]:
        """Yields at least once a second, so that a slow notebook holds up no other's saving."""
        digest, workers = self.assignment.digest(), cores() + 1  # one covers the others' waits
        pool = ThreadPoolExecutor(workers)
        running: set[Future[Graded | None]] = set()
        waiting = students[::-1]
        try:
            while waiting or running:
                while waiting and len(running) < 4 * workers:  # bounds the memory
                    student = waiting.pop()
                    running.add(pool.submit(self._grade, student, digest, stored.get(student)))
                done, running = wait(running, _SAVE_EVERY, FIRST_COMPLETED)
                yield [future.result() for future in done]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _grade(self, student: str, digest: str, stored: str | None) -> Graded | None:
        submission = read_submission(self.course, self.assignment.name, student)
        fingerprint = hashlib.sha256(f"{digest}{submission.digest()}".encode()).hexdigest()
        folder = self.course.autograded(self.assignment.name, student)
        names = [f"{template.name}.ipynb" for template in self.assignment.templates]
        if fingerprint == stored and all((folder / name).exists() for name in names):
            return None

        choices = choose_notebooks(submission.files, self.assignment.templates)
        files = self._working_files(submission, choices)
        cells = [
            [
                piece.source if piece.kind == "code" and choice.file else ""
                for piece in choice.recovered.pieces
            ]
            for choice in choices
        ]
        outcomes = run_notebooks(self.parent, cells, files, self.assignment.timeout)
        self._require_disk_space(outcomes)

        result, written = Result([], list(submission.notes), []), {}
        for choice, outcome, name in zip(choices, outcomes, names, strict=True):
            choice.doubts[:0] = submission.problems
            marks = judge_notebook(choice, outcome, self.assignment.key)
            result.marks += marks
            result.repairs += choice.recovered.repairs
            result.unanswered += [
                [choice.template.name, str(piece.slot.grade_id)]
                for piece in choice.recovered.pieces
                if choice.file and piece.slot and piece.slot.role == ANSWER and not piece.own
            ]
            written[name] = autograded_notebook(choice, outcome, marks)
        result.repairs = list(dict.fromkeys(result.repairs))

        for old in folder.iterdir() if folder.exists() else []:
            if old.name not in names:
                shutil.rmtree(old) if old.is_dir() and not old.is_symlink() else old.unlink()
        # Stock feedback would render any other notebook, and hand out the unseen inputs.
        place_files(
            {n: f for n, f in files.items() if n != UNSEEN_FILE and not n.endswith(".ipynb")},
            folder,
        )
        for name, content in written.items():
            write_whole(folder / name, content)
        return Graded(student, submission.timestamp, fingerprint, result)

    def _working_files(
        self, submission: Submission, choices: list[Choice]
    ) -> dict[str, Path | bytes]:
        """The student's files, under the instructor's. Those beside a notebook move up with it."""
        own = dict(submission.files)
        for folder in {str(PurePosixPath(choice.file or "").parent) for choice in choices} - {"."}:
            inside = (name for name in submission.files if name.startswith(f"{folder}/"))
            own |= {
                name.removeprefix(f"{folder}/"): own.pop(name) for name in inside if name in own
            }
        replaceable = set(self.assignment.students_may_replace) & own.keys()
        files = {
            name: file for name, file in self.assignment.files.items() if name not in replaceable
        }
        taken = {*files, *(f"{choice.template.name}.ipynb" for choice in choices)}
        folders = {str(parent) for name in files for parent in PurePosixPath(name).parents}
        for name, content in own.items():
            parents = {str(parent) for parent in PurePosixPath(name).parents}
            if name not in files and name not in folders and not parents & taken:
                files[name] = content
                taken.add(name)
                folders |= parents
        return files

    def _require_disk_space(self, outcomes: list[list[CellResult]]) -> None:
        """A cell that failed for want of the machine's disk must not cost the student marks."""
        failures = (result.failure for outcome in outcomes for result in outcome if result.failure)
        no_space = any("No space left" in failure.message for failure in failures)
        if no_space and shutil.disk_usage(self.parent.folder).free < 2 * limits.DISK:
            raise CourseError(
                f"{self.parent.folder.parent} is full. Free some space and run again."
            )
