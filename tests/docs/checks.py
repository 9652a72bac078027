"""Runs one block of the manual, in a folder of its own."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import special

ROOT = Path(__file__).resolve().parents[2]
COMPILERS = {"c": "cc -std=c11 -xc", "cpp": "c++ -std=c++17 -xc++"}
MACHINE_DEPENDENT = re.compile(r"\d+ lanes?, \d+ tasks?|in \[0, \d+\)(, with a tail)?")


class WrongBlock(Exception):
    pass


def shell(script, folder, status=0):
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    if done.returncode != status:
        raise WrongBlock(f"exit status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stderr if status else done.stdout


def require_shown(shown, printed):
    """A line of three dots stands for any lines."""
    lines = MACHINE_DEPENDENT.sub("", shown).splitlines()
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in lines)
    if not re.fullmatch(pattern, MACHINE_DEPENDENT.sub("", printed)):
        raise WrongBlock(f"it shows\n{shown}but the output is\n{printed}")


def as_program(block):
    """Puts a fragment in a main function, which then evaluates each array that it declared,
    other than a placeholder."""
    includes = re.findall(r"^#include.*\n", block.text, re.MULTILINE)
    body = re.sub(r"^#include.*\n", "", block.text, flags=re.MULTILINE)
    declarations = re.findall(r"^wf_array (?!\w+ = wf_placeholder\()(.*)", body, re.MULTILINE)
    declared = re.findall(r"(?:^|\), )(\w+)(?: =|\[)", "\n".join(declarations), re.MULTILINE)
    after = [] if "wf_close(" in body else [f"REQUIRE_VALUES({name});" for name in declared]
    if not special.key_for(special.REPORT_ERRORS, block):
        after.append('require(!*wf_last_error(), "an error was reported");')
    opening = "int main(int argc, char **argv) { (void)argc; (void)argv; begin_fragment(); {"
    return "\n".join(['#include "preamble.h"', *includes, opening, body, *after, "} }\n"])


def check_compiled(block, folder):
    (folder / "block").write_text(block.text if block.is_program() else as_program(block))
    compiler, libraries, launcher = COMPILERS[block.language], "-lweft", ""
    if needs_mpi(block):
        compiler, launcher = "mpicc -std=c11 -xc", "mpirun -n 2"
        libraries = '-Lbuild/mpi -Wl,-rpath,"$PWD/build/mpi" -lweft-mpi -lweft'
    printed = shell(
        f"{compiler} -Wall -Wextra -pedantic -Werror -Iinclude block -o block.out"
        f' -Lbuild -Wl,-rpath,"$PWD/build" {libraries}\n'
        f"{launcher} ./block.out 2>errors || {{ cat errors; exit 1; }}",
        folder,
    )
    if block.is_program() and (errors := (folder / "errors").read_text()):
        raise WrongBlock(errors)
    for output in block.outputs:
        require_shown("...\n" + output.text + ("...\n" * (output.language == "cuda")), printed)


def needs_mpi(block):
    return "weft/mpi.h" in block.text or "mpirun" in block.text


def check_in(block, folder):
    if key := special.key_for(special.MESSAGES, block):
        message = shell(special.MESSAGES[key], folder, status=1)
        if block.text not in message:
            raise WrongBlock(f"the message is\n{message}")
    elif key := special.key_for(special.QUOTATIONS, block):
        if block.text not in (ROOT / special.QUOTATIONS[key]).read_text():
            raise WrongBlock(f"it is not in {special.QUOTATIONS[key]}")
    elif block.language in COMPILERS:
        check_compiled(block, folder)
    elif block.language == "python":
        (folder / "formula").write_text(block.text)
        inputs = [f"{name}=a.npy" for name in ("x", "dem") if re.search(rf"\b{name}\b", block.text)]
        shell("weft run -f formula " + " ".join(inputs), folder)
    elif block.language == "sh":
        shell(block.text, folder)
    elif block.text.startswith("$ "):
        command, _, shown = block.text[2:].partition("\n")
        require_shown(shown, shell(command, folder))
    else:
        raise WrongBlock("nothing runs this block; if nothing can, name it in special.py")


def fault_of(block, inputs):
    """What is wrong with the block, or None. It starts with a copy of the folder `inputs`."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            check_in(block, shutil.copytree(inputs, Path(scratch) / "block", symlinks=True))
        except (WrongBlock, subprocess.TimeoutExpired) as fault:
            return str(fault)
    return None
