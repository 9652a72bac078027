/* The arguments of the commands that take a formula. */
#ifndef WEFT_TOOLS_OPTIONS_H
#define WEFT_TOOLS_OPTIONS_H

#include "report.h"

/* Which command an option belongs to. */
enum { FOR_RUN = 1, FOR_SHOW = 2, FOR_BENCH = 4 };

typedef struct options {
    const char *formula, *formula_file; /* one of the two is set */
    const char **inputs, **outputs;     /* NAME=VALUE, and paths */
    size_t input_count, output_count;
    const char *device, *name;
    int64_t threads, max_trips; /* 0 if not given */
    wf_format format;
    bool no_fuse, fast_math, portable_math, stats, profile, json, help;
} options;

/* argv[0] is the command's name. Call options_free whatever the outcome. */
outcome options_parse(int argc, char **argv, unsigned command, options *parsed);
void options_free(options *parsed);

bool options_ask_for_help(const char *word);

#endif
