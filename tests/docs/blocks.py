"""Finds the code in a page of the manual."""

import re
from dataclasses import dataclass, field

FENCE = re.compile(r"^ *(```+|~~~+)([^\n]*)\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    page: str
    line: int
    language: str
    text: str
    # The blocks after a whole program that show what it prints.
    outputs: list["Block"] = field(default_factory=list)

    def is_program(self):
        if self.language == "python":
            return "import weft" in self.text
        return self.language in ("c", "cpp") and "int main(" in self.text


def fenced_blocks(page, text):
    if re.search("```|~~~", FENCE.sub("", text)):
        raise ValueError(f"{page} has a fence that is not closed, or not at the start of a line")
    blocks = []
    for found in FENCE.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        block = Block(page, line, found[2].strip(), found[3])
        if block.language in ("text", "cuda") and blocks and blocks[-1].is_program():
            blocks[-1].outputs.append(block)
        else:
            blocks.append(block)
    return blocks


def translation_block(page, text):
    """The translation table, as C that holds each formula to the call beside it."""
    before, _, after = text.partition("| Formula | C |\n|---|---|---|---|\n")
    checks = []
    for row in after.split("\n\n")[0].splitlines():
        formula, call = (cell.strip(" `") for cell in row.split("|")[-3:-1])
        checks.append(f'require_same(WF_EXPR("{formula}", x, y, indices), {call}, "{formula}");\n')
    if not checks:
        raise ValueError(f"{page} has no table of formulas and C")
    return Block(page, before.count("\n") + 1, "c", "".join(checks))
