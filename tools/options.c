#include "options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { FOR_ALL = FOR_RUN | FOR_SHOW | FOR_BENCH };

static const struct {
    struct option option;
    unsigned commands;
} known[] = {
    {{"file", required_argument, NULL, 'f'}, FOR_ALL},
    {{"output", required_argument, NULL, 'o'}, FOR_RUN},
    {{"help", no_argument, NULL, 'h'}, FOR_ALL},
    {{"device", required_argument, NULL, 'D'}, FOR_ALL},
    {{"threads", required_argument, NULL, 'T'}, FOR_RUN | FOR_BENCH},
    {{"max-trips", required_argument, NULL, 'L'}, FOR_ALL},
    {{"no-fuse", no_argument, NULL, 'N'}, FOR_RUN | FOR_SHOW},
    {{"fast-math", no_argument, NULL, 'M'}, FOR_ALL},
    {{"portable-math", no_argument, NULL, 'B'}, FOR_ALL},
    {{"stats", no_argument, NULL, 'S'}, FOR_RUN},
    {{"profile", no_argument, NULL, 'P'}, FOR_RUN},
    {{"as", required_argument, NULL, 'A'}, FOR_SHOW},
    {{"name", required_argument, NULL, 'C'}, FOR_SHOW},
    {{"json", no_argument, NULL, 'J'}, FOR_BENCH},
};

enum { KNOWN_COUNT = sizeof known / sizeof *known };

static outcome parse_format(const char *name, wf_format *format)
{
    static const char *const names[] = {[WF_AS_CUDA] = "cuda", [WF_AS_OPENCL] = "opencl",
                                        [WF_AS_LLVM] = "llvm", [WF_AS_PLAN] = "plan",
                                        [WF_AS_DOT] = "dot",   [WF_AS_ASM] = "asm",
                                        [WF_AS_GLSL] = "glsl", [WF_AS_C] = "c"};
    for (size_t at = 0; at < sizeof names / sizeof *names; at++) {
        if (strcmp(name, names[at]) == 0) {
            *format = (wf_format)at;
            return SUCCEEDED;
        }
    }
    return report_misuse("--as takes cuda, opencl, glsl, llvm, plan, dot, asm or c, not '%s'",
                         name);
}

static outcome parse_count(const char *option, const char *digits, int64_t *count)
{
    char *end;
    *count = strtoll(digits, &end, 10);
    if (*end != '\0' || *count < 1)
        return report_misuse("%s takes a whole number from 1 up, not '%s'", option, digits);
    return SUCCEEDED;
}

static outcome take_option(int letter, const char *word, char **argv, options *parsed)
{
    switch (letter) {
    case 'f':
        parsed->formula_file = optarg;
        break;
    case 'o':
        parsed->outputs[parsed->output_count++] = optarg;
        break;
    case 'D':
        parsed->device = optarg;
        break;
    case 'C':
        parsed->name = optarg;
        break;
    case 'T':
        return parse_count("--threads", optarg, &parsed->threads);
    case 'L':
        return parse_count("--max-trips", optarg, &parsed->max_trips);
    case 'A':
        return parse_format(optarg, &parsed->format);
    case ':':
        return report_misuse("%s needs a value", word);
    case '?':
        return report_misuse("'%s' is not an option of 'weft %s'; see 'weft --help'", word,
                             argv[0]);
    default:
        parsed->help |= letter == 'h';
        parsed->no_fuse |= letter == 'N';
        parsed->fast_math |= letter == 'M';
        parsed->portable_math |= letter == 'B';
        parsed->stats |= letter == 'S';
        parsed->profile |= letter == 'P';
        parsed->json |= letter == 'J';
    }
    return SUCCEEDED;
}

/* A formula may begin with a minus sign, so a short option counts only when it stands alone. */
static bool is_option(const char *word)
{
    return strncmp(word, "--", 2) == 0 ||
           (strlen(word) == 2 && word[0] == '-' && strchr("foh", word[1]));
}

static outcome take_formula(options *parsed)
{
    if (parsed->formula_file || parsed->help)
        return SUCCEEDED;
    if (parsed->input_count == 0)
        return report_misuse("give a formula, or -f FILE; see 'weft --help'");
    parsed->formula = parsed->inputs[0];
    memmove(parsed->inputs, parsed->inputs + 1, --parsed->input_count * sizeof *parsed->inputs);
    return SUCCEEDED;
}

outcome options_parse(int argc, char **argv, unsigned command, options *parsed)
{
    *parsed = (options){.inputs = allocate_or_exit((size_t)argc, sizeof(char *)),
                        .outputs = allocate_or_exit((size_t)argc, sizeof(char *)),
                        .format = WF_AS_PLAN};
    struct option allowed[KNOWN_COUNT + 1] = {{0}};
    for (size_t at = 0, count = 0; at < KNOWN_COUNT; at++)
        if (known[at].commands & command)
            allowed[count++] = known[at].option;

    const char *letters = command == FOR_RUN ? "+:f:ho:" : "+:f:h";
    bool options_ended = false;
    for (optind = 1; optind < argc;) {
        const char *word = argv[optind];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
            optind++;
        } else if (options_ended || !is_option(word)) {
            parsed->inputs[parsed->input_count++] = argv[optind++];
        } else {
            REQUIRE(
                take_option(getopt_long(argc, argv, letters, allowed, NULL), word, argv, parsed));
        }
    }
    if (parsed->name && parsed->format != WF_AS_C)
        return report_misuse("--name goes with --as c");
    return take_formula(parsed);
}

void options_free(options *parsed)
{
    free(parsed->inputs);
    free(parsed->outputs);
}

bool options_ask_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}
