"""Runs chapters side by side and keeps their outputs in the cache that Sphinx reads."""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn, JupyterCacheAbstract
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from autograder.book.contents import one_line
from autograder.errors import CourseError

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_QUICK_START = "__import__('autograder.startup').startup.speed_up_imports()"


def chapter_environment(root: Path) -> dict[str, str]:
    """Return the environment that gives a chapter the book's style, its data and one thread."""
    return {
        **os.environ,
        **dict.fromkeys(THREAD_LIMITS, "1"),
        "MATPLOTLIBRC": str(root / "book" / "matplotlibrc"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PYTHONPATH": str(root),
    }


def run_notebook(notebook: NotebookNode, environment: dict[str, str], timeout: int) -> None:
    """Run a notebook in place, with this interpreter, in an empty folder."""
    with TemporaryDirectory() as folder:
        manager = AsyncKernelManager(
            # With no folders to search, "python3" can only mean the running interpreter.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            kernel_name="python3",
            connection_file=str(Path(folder, "kernel.json")),
            # Kernels that start together can pick the same TCP port.
            transport="ipc" if os.name == "posix" else "tcp",
        )
        client = NotebookClient(
            notebook,
            km=manager,
            timeout=timeout,
            record_timing=False,
            extra_arguments=[f"--IPKernelApp.exec_lines={_QUICK_START}"],
        )
        # IPYTHONDIR keeps the user's own start-up scripts and settings out of the book.
        client.execute(cwd=folder, env={**environment, "IPYTHONDIR": folder}, cleanup_kc=True)


def run_chapters(
    root: Path, notebooks: dict[str, NotebookNode], cache_folder: Path, timeout: int
) -> None:
    """Give every notebook its outputs, running only those whose code the cache has not seen."""
    cache = get_cache(cache_folder)
    waiting = [name for name in notebooks if not _restore(cache, notebooks[name])]
    if not waiting:
        return
    # Matplotlib's first import builds a font list and may say so on stderr: do it here.
    import_module("matplotlib.font_manager")
    failures = []
    pool = ThreadPoolExecutor(cpu_count())
    try:
        # Later chapters fit bigger models. Starting with them leaves no core idle at the end.
        runs = {
            pool.submit(_run_chapter, root, name, notebooks[name], timeout): name
            for name in reversed(waiting)
        }
        for done, run in enumerate(as_completed(runs), 1):
            if failure := run.result():
                failures.append(failure)
            else:
                bundle = CacheBundleIn(notebooks[runs[run]], runs[run])
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
                print(f"Ran {runs[run]} ({done} of {len(runs)})", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise CourseError("\n".join(sorted(failures)))


def _run_chapter(root: Path, name: str, notebook: NotebookNode, timeout: int) -> str | None:
    """Run one chapter, and return what went wrong, if anything did."""
    lines = notebook.metadata.source_map
    try:
        run_notebook(notebook, chapter_environment(root), timeout)
    except CellExecutionError as error:
        last_run = max(i for i, cell in enumerate(notebook.cells) if cell.get("execution_count"))
        cause = one_line(f"{error.ename}: {error.evalue}").rstrip(":")
        return f"book/{name}.md:{lines[last_run]}: the cell raised {cause:.300}"
    except CellTimeoutError:
        return f"book/{name}.md: a cell ran for more than {timeout} seconds."
    except DeadKernelError:
        return f"book/{name}.md: the kernel died."
    for line, cell in zip(lines, notebook.cells, strict=True):
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                return (
                    f"book/{name}.md:{line}: the cell wrote to stderr: {one_line(output.text):.400}"
                )
    return None


def _restore(cache: JupyterCacheAbstract, notebook: NotebookNode) -> bool:
    """Copy cached outputs into the notebook. Return whether there were any to copy."""
    try:
        _, cached = cache.merge_match_into_notebook(notebook)
    except KeyError:
        return False
    notebook.cells = cached.cells
    return True
