"""A solution notebook with its answers taken out."""

import ast
import re

from mfcourse.errors import CourseError
from mfcourse.publishing.notebook_files import Notebook, source, tags, with_source

SOLUTION = re.compile(
    r"^( *)# BEGIN SOLUTION\n(.*?)^ *# END SOLUTION$", flags=re.MULTILINE | re.DOTALL
)


def make_exercise(solution: Notebook) -> Notebook:
    """Drop the cells tagged "solution" and all outputs, and blank each marked block."""
    cells = []
    for cell in solution["cells"]:
        if "solution" in tags(cell):
            continue
        text = source(cell)
        if cell["cell_type"] == "code":
            text = SOLUTION.sub(_blank, text)
            cell = cell | {"outputs": [], "execution_count": None}
        if re.search(r"(BEGIN|END)\W*SOLUTION", text, flags=re.IGNORECASE):
            raise CourseError(
                f"Cell {cell['id']} has a stray solution marker. Write exactly "
                '"# BEGIN SOLUTION" and "# END SOLUTION", in pairs, in a code cell.'
            )
        cells.append(with_source(cell, text))
    return solution | {"cells": cells}


def _blank(block: re.Match[str]) -> str:
    indent, code = block.groups()
    if indent:
        return f"{indent}raise NotImplementedError  # replace this line with your code"
    # At the top level a block is working that ends by assigning the answer.
    last = ast.parse(code).body[-1]
    if not isinstance(last, ast.Assign):
        raise CourseError(f"This solution block must end by assigning the answer:\n{code}")
    name = ast.unparse(last.targets[0])
    if isinstance(last.value, ast.Constant) and isinstance(last.value.value, str):
        return f'# Write your answer between the two lines of quotes.\n{name} = r"""\n\n"""'
    return f"{name} = ...  # replace the dots with your answer"
