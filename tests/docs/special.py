"""The blocks that are not simply run. Each is named by its page and some of its text."""

INSTALLED = "needs an installed Weft; ./dev installed does the same"

NOT_RUN = {
    ("README.md", "./dev demo"): "installs packages, and runs this test",
    ("installing.md", "meson install"): "installs; ./dev package does so in a staging folder",
    ("installing.md", "apt install"): "installs",
    ("installing.md", "pkg-config --cflags"): INSTALLED,
    ("installing.md", "find_package"): INSTALLED,
    ("installing.md", "[wrap-git]"): "needs a git URL; ./dev installed does the same",
    ("interop.md", "<<<"): "launches CUDA kernels",
    ("numerics.md", "./dev test"): "runs another suite, on a GPU",
    ("python.md", "pip install"): "installs; python/tests/run.sh does the same",
}

# The messages, with a command that fails with each.
MESSAGES = {
    ("formulas.md", "unknown function"): "weft run '1 + sqtr(x)' x=1",
    ("guide.md", "do not broadcast"): "weft run 'a + b' a='f32[2,3]' b='i8[4]'",
}

# The quotations, with the file that holds each.
QUOTATIONS = {("gradients.md", "RULE("): "src/gradient/rule_elementwise.c"}

# The fragments that leave an error in wf_last_error on purpose.
REPORT_ERRORS = {("devices.md", "wf_backend_check")}


def names(key, block):
    return key[0] == block.page and key[1] in block.text


def key_for(table, block):
    return next((key for key in table if names(key, block)), None)


def stale_keys(blocks):
    keys = [*NOT_RUN, *MESSAGES, *QUOTATIONS, *REPORT_ERRORS]
    return [key for key in keys if sum(names(key, block) for block in blocks) != 1]
