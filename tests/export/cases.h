/* One C file of exported functions, with their arguments and the results that they must give. It
 * defines `int run(void)`, which gives the number of the first case that differs, or 0. */
#ifndef WEFT_TESTS_EXPORT_CASES_H
#define WEFT_TESTS_EXPORT_CASES_H

#include <stdio.h>
#include <weft/weft.h>

typedef struct cases {
    char path[512];
    FILE *file;
    int count;
} cases;

void cases_begin(cases *begun);

/* The arrays may be of any context. Gives the export's status, and adds nothing if it failed. */
wf_status cases_add(cases *list, const wf_function *function, const wf_array *arguments,
                    const wf_array *expected);
void cases_end(cases *ended);

/* Each builds with no C library, and gives what `run` does. `options` ends with NULL. */
int cases_run_here(const cases *list, const char *const *options);
int cases_run_on_board(const cases *list, const char *board, const char *const *options);

#endif
