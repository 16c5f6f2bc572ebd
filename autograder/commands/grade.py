"""`course grade`"""

from pathlib import Path

from autograder.errors import CourseError
from autograder.run.notebooks import imported_modules
from autograder.run.parent import WarmParent


def grade_assignment(
    folder: Path,
    name: str,
    *,
    download: Path | None = None,
    student: str | None = None,
    force: bool = False,
    sandbox: bool = True,
) -> None:
    with WarmParent() as parent:
        # Imported only now, so that nbgrader loads here while the warm parent starts up.
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        from autograder.assignment import load_assignment, read_sources
        from autograder.collect.ledger import Ledger
        from autograder.commands.download import import_and_report
        from autograder.commands.summary import print_summary
        from autograder.course import Course
        from autograder.grading import grade_class
        from autograder.pipeline import Pipeline
        from autograder.publish.feedback import write_feedback
        from autograder.record.register import register
        from autograder.record.standings import standings

        course = Course(folder)
        with course.lock():
            sources = read_sources(course, name)
            code = [
                cell.source
                for each in sources.values()
                for cell in each.cells
                if cell.cell_type == "code"
            ]
            local = {path.stem for path in course.source(name).iterdir()}
            modules = [each for each in imported_modules(code) if each.split(".")[0] not in local]
            parent.prepare(modules, course.private_paths(name) if sandbox else None)
            assignment = load_assignment(course, name, sources)
            register(course, name, assignment.masters)
            if download is not None:
                import_and_report(course, name, download, assignment.templates)
            ledger = Ledger(course, name)  # opening it finishes an import that was cut short

            students = course.students(name)
            if student is not None and student not in students:
                raise CourseError(f"There is no folder {course.submitted(name, student)}.")
            if not students:
                where = course.submitted(name, "<student>")
                raise CourseError(f"Nobody has handed in '{name}': there is no folder {where}.")
            students = [student] if student else students

            before = {each.student: each.score for each in standings(course, name)}
            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            with Progress(
                *columns, console=Console(stderr=True), transient=True, refresh_per_second=4
            ) as bar:
                task = bar.add_task("Grading", total=len(students))
                pipeline = Pipeline(course, assignment, parent)
                graded = grade_class(
                    pipeline, students, force, lambda count: bar.advance(task, count)
                )
            ledger.mark_graded(students)
            print_summary(course, name, write_feedback(course, name), set(students), before, graded)
