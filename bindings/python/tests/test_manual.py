"""Runs the manual's Python examples, and the command that the package installs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
EXAMPLES = [
    pytest.param(code, id=f"{page}:{number}")
    for page in ("README.md", "docs/python.md")
    for number, code in enumerate(
        re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    )
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_example(code, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert "assert" in code
    exec(code, {})


def test_the_command_is_installed():
    command = [Path(sys.executable).with_name("rectlide"), "collide", "-", "--count", "--check"]
    done = subprocess.run(
        command, input="x,y,w,h\n0,0,2,2\n1,1,2,2\n", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.strip()) == (1, "1")
