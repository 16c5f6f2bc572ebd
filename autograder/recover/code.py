"""What a cell's text says, without running it."""

import ast
import functools
import re
import warnings

_MAGIC = re.compile(r"^(\s*)(?:[%!].*|(\w+ *= *)[%!].*)", re.MULTILINE)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LONGEST_PARSED = 200_000

# Parsing a student's text would otherwise print warnings about it on the instructor's screen.
warnings.filterwarnings("ignore", module="<unknown>")


def essence(source: str) -> str:
    """The text less what editors and formatters change."""
    return "".join(source.split()).replace("'", '"')


def words(source: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", source))


@functools.lru_cache(maxsize=64)
def parse(source: str) -> ast.Module | None:
    if len(source) > _LONGEST_PARSED:
        return None
    for text in (source, _MAGIC.sub(r"\1\2None", source)):
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def defined_names(source: str) -> set[str]:
    """The global names that the code assigns or defines."""
    tree = parse(source)
    names, nodes = set(), list[ast.AST](tree.body if tree else [])
    while nodes:
        node = nodes.pop()
        if isinstance(node, _SCOPES):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.AnnAssign) and node.value is None:
            continue  # prose such as "Answer: yes" parses as an annotation
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            nodes += ast.iter_child_nodes(node)
    return names
