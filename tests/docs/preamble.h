/* The variables that the manual's fragments of C take for granted, and the checks after them. */
#ifndef WEFT_TESTS_DOCS_PREAMBLE_H
#define WEFT_TESTS_DOCS_PREAMBLE_H

#include <stdio.h>
#include <stdlib.h>
#include <weft/host.h>
#include <weft/weft.h>

wf_context *context;
wf_array x, y, u, w, start, offset, source, indices;
double dt = 0.1, gain = 2, rate = 0.01;
int n = 4, paths = 8, seed = 1, step = 2, steps = 3;

static inline void require(bool holds, const char *subject)
{
    if (holds)
        return;
    fprintf(stderr, "%s: %s\n", subject, wf_last_error());
    exit(EXIT_FAILURE);
}

static inline void use(const void *data)
{
    require(data != NULL, "no data");
}

static inline void begin_fragment(void)
{
    context = wf_open(NULL);
    wf_array *const tables[] = {&x, &y, &u, &w, &start, &offset, &source};
    for (size_t at = 0; at < sizeof tables / sizeof *tables; at++)
        *tables[at] = wf_random_uniform(context, WF_F32, WF_SHAPE(4, 4), 0, at);
    w = wf_variable(w);
    indices = WF_EXPR_IN(context, "[2, 0, 2, 1]");
}

/* Takes one array, or a C array of them. */
#define REQUIRE_VALUES(name) \
    require(wf_eval(sizeof(name) / (sizeof(wf_array)), (const wf_array *)&(name)) == WF_OK, #name)

static inline void require_same(wf_array formula, wf_array call, const char *row)
{
    int64_t same = 0;
    wf_array equal = WF_EXPR("all(formula == call)", formula, call);
    require(wf_read_int(equal, &same) == WF_OK && same, row);
    require(wf_dtype_of(formula) == wf_dtype_of(call) && wf_rank(formula) == wf_rank(call), row);
    for (int axis = 0; axis < wf_rank(call); axis++)
        require(wf_extent(formula, axis) == wf_extent(call, axis), row);
}

#endif
