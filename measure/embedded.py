"""The code within components and notebooks, taken out without nowreck."""

import json
import re

SCRIPT = re.compile(rb"^<script\b(?:[^>\"]|\"[^\"]*\")*>(.*?)</script>", re.DOTALL | re.MULTILINE)
MAGIC = re.compile(r"^([ \t]*)(?:[%!?].*|[\w.*]+\?+)$", re.MULTILINE)


def code_of(path: str, content: bytes) -> tuple[str, bytes]:
    """A name and content that the judge of the embedded language reads."""
    if path.endswith((".vue", ".svelte")):
        return f"{path}.ts", b"\n".join(SCRIPT.findall(content))
    if path.endswith(".ipynb"):
        cells = (MAGIC.sub(r"\1pass", cell) for cell in code_cells(content) if not cell.startswith("%%"))
        return f"{path}.py", "\n".join(cells).encode()
    return path, content


def code_cells(notebook: bytes) -> list[str]:
    cells = json.loads(notebook or b'{"cells": []}')["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def notebook_of(code: str) -> bytes:
    return json.dumps({"cells": [{"cell_type": "code", "source": code}]}).encode()
