/* The caller's arguments, and the names that they go by. */
#ifndef WEFT_SRC_FORMULA_BINDING_H
#define WEFT_SRC_FORMULA_BINDING_H

#include "src/formula/diagnostic.h"
#include "support/error.h"

enum { BINDING_MOST_SPELLED = 32, BINDING_NOT_FOUND = -1, BINDING_AMBIGUOUS = -2 };

typedef struct named_position {
    span name;
    size_t position;
} named_position;

typedef struct bindings {
    wf_context *context;
    size_t count;
    const wf_array *values;
    /* At most one of these two is set. */
    const char *const *names;
    const span *spelled_names;
    named_position *sorted; /* by name; NULL if there are few */
} bindings;

/* Finds the names in the C text of a macro's arguments. One that is more than a variable or a
 * member, such as 2 * dt, has an empty name. */
wf_status binding_read_spelling(const char *spelling, size_t count,
                                span names[BINDING_MOST_SPELLED]);

span binding_name(const bindings *bound, size_t position);

/* Sorts the names, if there are many. The caller frees `sorted`. */
wf_status binding_sort(bindings *bound);

/* The position of the argument that a name or $N stands for, or one of the two codes above. */
int64_t binding_find(const bindings *bound, span name);

/* The context that was given, else that of the first array, else NULL. */
wf_context *binding_context(const bindings *bound);
wf_status binding_require_context(const bindings *bound, wf_context **context);

#endif
