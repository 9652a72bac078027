/* What a piece of a formula stands for. Unless value_hold made it, a value owns nothing:
 * handles belong to the statement's scope, items to the frame, and strings to the bytecode. */
#ifndef WEFT_SRC_FORMULA_VALUE_H
#define WEFT_SRC_FORMULA_VALUE_H

#include "src/formula/span.h"
#include "src/graph/tag.h"
#include "support/error.h"

typedef enum formula_kind {
    FORMULA_ABSENT, /* an argument that was left out */
    FORMULA_ARRAY,  /* numbers too, as weak scalars */
    FORMULA_NONE,
    FORMULA_ELLIPSIS,
    FORMULA_DTYPE,
    FORMULA_STRING,
    FORMULA_TUPLE,
    FORMULA_LIST,
    FORMULA_SLICE, /* its items are the start, the stop and the step */
    /* Only a `for` sees these. Their items are the call's arguments. */
    FORMULA_RANGE,
    FORMULA_ZIP,
    FORMULA_ENUMERATE,
    FORMULA_REVERSED
} formula_kind;

typedef struct value {
    formula_kind kind;
    int32_t count; /* of items */
    union {
        wf_array array;
        wf_dtype dtype;
        span string;
        struct {
            const struct value *items;
            /* Counted through every level, and bounded, so that a walk over the items is too. */
            int32_t weight;
            int16_t depth;
            bool has_handles; /* or is part of a sequence that has */
        };
    };
} value;

static inline value value_of(wf_array array)
{
    return (value){.kind = FORMULA_ARRAY, .array = array};
}

/* wf_check for a handle that was just made, and so needs no look-up. */
static inline wf_status value_check_fresh(wf_array array)
{
    return tag_kind_of(array) == TAG_ERROR ? failure_report(array) : WF_OK;
}

static inline bool value_is_sequence(const value *item)
{
    return item->kind == FORMULA_TUPLE || item->kind == FORMULA_LIST;
}

static inline bool value_is_given(const value *item)
{
    return item->kind != FORMULA_ABSENT && item->kind != FORMULA_NONE;
}

/* A tuple, list or slice of items that outlive it. */
wf_status value_sequence(formula_kind kind, const value *items, int32_t count, value *sequence);

/* A copy with handles of its own, which value_release ends. Release it even if this fails. */
wf_status value_hold(const value *item, value *held);
/* The same, but it shares no items with the frame, so it outlives a trip of a loop. If `arrays` is
 * not NULL, the copy takes its arrays and numbers from there in turn. */
wf_status value_copy(const value *item, const wf_array **arrays, value *held);
void value_release(value *held);

/* A symbol as an ordinary array of rank 0, and anything else as it is. */
wf_array value_settle_symbol(wf_array array);

/* "a tuple", for messages. */
const char *value_describe(const value *item);

/* Whether it is a weak integer, and not a bool. */
bool value_is_integer(const value *item);

/* `role` names the value in a message. */
wf_status value_to_integer(const value *item, span role, int64_t *integer);

/* The array that nested tuples or lists spell, as NumPy's asarray gives it. Numbers are converted
 * straight to `dtype`, unless that is WF_NO_DTYPE. */
wf_array value_sequence_to_array(wf_context *context, const value *sequence, wf_dtype dtype);

#endif
