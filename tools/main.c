#include "commands.h"

#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: weft run   FORMULA [NAME=VALUE]... [-o OUT.npy]... [--no-fuse] [--stats] [--profile]\n"
    "       weft show  FORMULA [NAME=VALUE]... [--as cuda|opencl|glsl|llvm|plan|dot|asm|c]\n"
    "                  [--name NAME] [--no-fuse]\n"
    "       weft bench FORMULA [NAME=VALUE]... [--json]\n"
    "       weft devices\n"
    "       weft cache [clear]\n"
    "\n"
    "FORMULA is NumPy's notation. -f FILE reads it from a file, and -f - from standard input.\n"
    "VALUE is a number, a list, FILE.npy, FILE.npz:MEMBER, or random data such as 'f32[512,512]'.\n"
    "\n"
    "  --device D    cpu, cuda, opencl, vulkan or interp, with an optional number: cuda:1;\n"
    "                or fastest\n"
    "  --threads N   CPU threads, for run and bench\n"
    "  --max-trips N the most trips that a while may make; a million by default\n"
    "  --fast-math   allow contraction and approximate functions\n"
    "  --portable-math\n"
    "                give element-wise results the same bits on every device\n"
    "\n"
    "example: weft run 'sqrt(sum(x * x, axis=1))' x='f32[4,3]'\n";

static outcome print_usage(void)
{
    fputs(usage, stdout);
    return SUCCEEDED;
}

static outcome with_formula(int argc, char **argv, unsigned kind, outcome (*command)(session *))
{
    options given;
    session current = {0};
    outcome result = options_parse(argc, argv, kind, &given);
    if (result == SUCCEEDED)
        result = given.help ? print_usage() : session_prepare(&current, &given);
    if (result == SUCCEEDED && !given.help)
        result = command(&current);
    session_close(&current);
    options_free(&given);
    return result;
}

static outcome dispatch(int argc, char **argv)
{
    const char *name = argv[0];
    if (strcmp(name, "run") == 0)
        return with_formula(argc, argv, FOR_RUN, command_run);
    if (strcmp(name, "show") == 0)
        return with_formula(argc, argv, FOR_SHOW, command_show);
    if (strcmp(name, "bench") == 0)
        return with_formula(argc, argv, FOR_BENCH, command_bench);
    if (strcmp(name, "help") == 0 || options_ask_for_help(name) ||
        options_ask_for_help(argv[argc - 1]))
        return print_usage();
    if (strcmp(name, "devices") == 0)
        return command_devices(argc, argv);
    if (strcmp(name, "cache") == 0)
        return command_cache(argc, argv);
    if (strcmp(name, "--version") == 0) {
        printf("weft %s\n", wf_version_string());
        return SUCCEEDED;
    }
    return report_misuse("unknown command '%s'; see 'weft --help'", name);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs(usage, stderr);
        return MISUSED;
    }
    return (int)report_flush(dispatch(argc - 1, argv + 1));
}
