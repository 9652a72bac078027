#include "session.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static outcome read_formula(session *current, const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return report_failure("cannot read %s: %s", path, strerror(errno));
    /* One byte past the limit is enough for the library to refuse it. */
    current->formula = current->formula_from_file = allocate_or_exit(WF_MAX_FORMULA_BYTES + 2, 1);
    const size_t length = fread(current->formula_from_file, 1, WF_MAX_FORMULA_BYTES + 1, file);
    const int failure = ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    if (failure)
        return report_failure("cannot read %s: %s", path, strerror(failure));
    if (strlen(current->formula) != length)
        return report_failure("%s holds a zero byte, so it is not a formula in ASCII or UTF-8",
                              path);
    return SUCCEEDED;
}

static outcome take_name(session *current, size_t position)
{
    const char *word = current->given->inputs[position];
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || word[length] == '_')
        length++;
    if (length == 0 || isdigit((unsigned char)*word) || word[length] != '=' || !word[length + 1])
        return report_misuse("an input is written NAME=VALUE, as in a=a.npy, not '%s'", word);
    memcpy(current->names[position] = allocate_or_exit(length + 1, 1), word, length);
    return SUCCEEDED;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static outcome check_names_differ(const session *current)
{
    const size_t count = current->given->input_count;
    char **sorted = allocate_or_exit(count, sizeof *sorted);
    memcpy((void *)sorted, (const void *)current->names, count * sizeof *sorted);
    qsort((void *)sorted, count, sizeof *sorted, compare_names);
    outcome checked = SUCCEEDED;
    for (size_t at = 1; checked == SUCCEEDED && at < count; at++)
        if (strcmp(sorted[at - 1], sorted[at]) == 0)
            checked = report_misuse("the input '%s' is given twice", sorted[at]);
    free((void *)sorted);
    return checked;
}

outcome session_prepare(session *current, const options *given)
{
    *current = (session){.given = given,
                         .formula = given->formula,
                         .names = allocate_or_exit(given->input_count, sizeof(char *)),
                         .inputs = allocate_or_exit(given->input_count, sizeof(wf_array)),
                         .borrowed = allocate_or_exit(given->input_count, sizeof(void *))};
    for (size_t position = 0; position < given->input_count; position++)
        REQUIRE(take_name(current, position));
    REQUIRE(check_names_differ(current));
    if (given->formula_file)
        REQUIRE(read_formula(current, given->formula_file));
    const int64_t count = wf_expr_result_count(current->formula);
    if (count < 0)
        return report_failure("%s", wf_last_error());
    current->result_count = (size_t)count;
    current->results = allocate_or_exit(current->result_count, sizeof(wf_array));
    if (given->output_count > 0 && given->output_count != current->result_count)
        return report_misuse("the formula has %zu result%s, so give one -o for each, not %zu",
                             current->result_count, count == 1 ? "" : "s", given->output_count);
    return SUCCEEDED;
}

outcome session_open(session *current, const char *device)
{
    current->context = wf_open(device);
    if (!current->context)
        return report_failure("%s", wf_last_error());
    const char *chosen = device ? device : getenv("WEFT_DEVICE");
    if ((!chosen || !*chosen) && wf_context_backend(current->context) == WF_BACKEND_INTERP)
        report_line(
            "the only device is the slow interpreter; for speed, install LLVM 15 or later (on "
            "Debian or Ubuntu, a package such as libllvm19). 'weft devices' says more");
    return SUCCEEDED;
}

static outcome load_one(session *current, size_t at, bool shape_only, input_loader *load)
{
    const input_request request = {.context = current->context,
                                   .name = current->names[at],
                                   .value = strchr(current->given->inputs[at], '=') + 1,
                                   .shape_only = shape_only};
    return load(&request, &current->inputs[at], &current->borrowed[at]);
}

/* Lets a formula take gradients against its float arrays without marking each as a variable. */
static void make_variables(session *current)
{
    if (!strstr(current->formula, "grad"))
        return;
    for (size_t at = 0; at < current->given->input_count; at++) {
        const wf_array variable = wf_variable(current->inputs[at]);
        if (wf_check(variable) == WF_OK)
            current->inputs[at] = variable;
    }
}

outcome session_load(session *current, bool shapes_only, input_loader *load)
{
    const options *given = current->given;
    if (given->threads > 0)
        REQUIRE(report_status(wf_set(current->context, WF_OPT_THREADS, given->threads)));
    if (given->max_trips > 0)
        REQUIRE(report_status(wf_set(current->context, WF_OPT_MAX_TRIPS, given->max_trips)));
    REQUIRE(report_status(wf_set(current->context, WF_OPT_FUSION, !given->no_fuse)));
    REQUIRE(report_status(wf_set(current->context, WF_OPT_FAST_MATH, given->fast_math)));
    REQUIRE(report_status(wf_set(current->context, WF_OPT_PORTABLE_MATH, given->portable_math)));
    for (size_t at = 0; at < given->input_count; at++)
        REQUIRE(load_one(current, at, shapes_only, load));
    if (current->arrange)
        current->arrange(current);
    make_variables(current);
    return SUCCEEDED;
}

outcome session_fill_random_inputs(session *current)
{
    for (size_t at = 0; at < current->given->input_count; at++)
        if (current->borrowed[at])
            REQUIRE(load_one(current, at, false, input_load));
    make_variables(current);
    return SUCCEEDED;
}

int64_t session_launches(const session *current)
{
    return wf_count(current->context, WF_COUNT_LAUNCHES) - current->earlier_launches;
}

outcome session_build(session *current)
{
    current->earlier_launches = wf_count(current->context, WF_COUNT_LAUNCHES);
    REQUIRE(report_status(wf_set(current->context, WF_OPT_PROFILE, current->given->profile)));
    return report_status(wf_exprs(current->context, current->results, current->result_count,
                                  current->formula, current->given->input_count,
                                  (const char *const *)current->names, current->inputs));
}

void session_close(session *current)
{
    wf_close(current->context);
    for (size_t at = 0; current->given && at < current->given->input_count; at++) {
        free(current->names[at]);
        free(current->borrowed[at]);
    }
    free(current->names);
    free(current->borrowed);
    free(current->inputs);
    free(current->results);
    free(current->formula_from_file);
}
