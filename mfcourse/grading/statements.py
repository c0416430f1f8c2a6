"""A notebook's cells as single statements, so that one bad line costs only itself."""

import ast
import re
import warnings
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

# Magics that only wrap ordinary code. The worker ignores all others, such as %pip.
_WRAPPER = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*\n|^([ \t]*)%time[ \t]+", re.MULTILINE)


class Statement(NamedTuple):
    cell: int  # counted from 1, among code cells
    code: str
    binds: frozenset[str]
    is_definition: bool  # an import, def or class, or an assignment that calls nothing


def split_cells(cells: tuple[str, ...]) -> tuple[list[Statement], dict[int, str]]:
    """The statements in order, and the syntax error of each cell that has one."""
    statements, faults = [], {}
    for number, cell in enumerate(cells, 1):
        try:
            with warnings.catch_warnings(action="ignore"):
                python = TransformerManager().transform_cell(_WRAPPER.sub(r"\1", cell))
                statements += [_statement(number, node) for node in ast.parse(python).body]
        except Exception as error:  # mostly SyntaxError, but no cell may stop the batch
            faults[number] = f"raised {type(error).__name__}: {error}"
    return statements, faults


def _statement(cell: int, node: ast.stmt) -> Statement:
    code = ast.unparse(node)
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return Statement(cell, code, frozenset([node.name]), True)
    parts = list(ast.walk(node))
    binds = {n.id for n in parts if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    calls = any(isinstance(part, ast.Call) for part in parts)
    is_import = isinstance(node, (ast.Import, ast.ImportFrom))
    is_constant = isinstance(node, (ast.Assign, ast.AnnAssign)) and not calls
    return Statement(cell, code, frozenset(binds), is_import or is_constant)
