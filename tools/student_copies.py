"""Rebuild the notebooks after a change to notebooks/solutions: python tools/student_copies.py [NOTEBOOK...]

Each named solution is run, and its outputs are stored for nbval. Then every student copy is written again.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"

# Text after BEGIN SOLUTION and a colon is what the student gets in place of the solution.
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION(?:: (.*?))?\n.*?^ *### END SOLUTION$", re.MULTILINE | re.DOTALL)
SOLUTION_ONLY = "solution-only"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def student_copy(solution: Path) -> str:
    notebook = json.loads(solution.read_text(encoding="utf-8"))
    notebook["cells"] = [cell for cell in notebook["cells"] if SOLUTION_ONLY not in cell["metadata"].get("tags", [])]
    for cell in notebook["cells"]:
        source = SOLUTION.sub(_gap, "".join(cell["source"]))
        if "SOLUTION" in source:
            raise ValueError(f"{solution.name}: a solution marker has no partner in cell {cell['id']}.")
        cell["source"] = source.splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return _as_text(notebook)


def _gap(match: re.Match[str]) -> str:
    return match[1] + (match[2] or "pass  # Replace this line with your code.")


def _as_text(notebook: dict[str, Any]) -> str:
    return json.dumps({**notebook, "metadata": METADATA}, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def store_outputs(solution: Path) -> None:
    import nbclient
    import nbformat

    os.environ["PYTEST_CURRENT_TEST"] = "storing outputs"  # Checks then behave as they will under nbval.
    notebook = nbformat.read(solution, as_version=4)  # type: ignore[no-untyped-call]
    nbclient.execute(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)  # It names a dead kernel.
    text = _as_text(json.loads(nbformat.writes(notebook)))  # type: ignore[no-untyped-call]
    solution.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        store_outputs(Path(name))
    for path in sorted((NOTEBOOKS / "solutions").glob("*.ipynb")):
        (NOTEBOOKS / path.name).write_text(student_copy(path), encoding="utf-8", newline="\n")
