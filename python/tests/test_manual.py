"""The manual's Python programs print what it shows."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = re.compile(
    r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL
)
PROGRAMS = [
    pytest.param(source, shown, id=f"{page.name}-{number}")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    for number, (source, shown) in enumerate(PROGRAM.findall(page.read_text()))
    if "import weft" in source
]


def test_the_manual_has_programs():
    assert PROGRAMS


@pytest.mark.parametrize(("source", "shown"), PROGRAMS)
def test_a_program_prints_what_is_shown(source, shown, run_program, cpu):
    assert run_program(source).stdout == shown
