/* A symbol is a number whose value is not known while a function or a loop's body is traced. It is
 * a node of rank 0 that promotes as the number would.
 *
 * One that is made of a function's arguments alone is worked out on the host at each call, and so
 * has the bits that the plain formula gives. One that varies with a loop is computed by kernels. */
#ifndef WEFT_SRC_GRAPH_SYMBOL_H
#define WEFT_SRC_GRAPH_SYMBOL_H

#include "src/graph/operand.h"
#include "support/stack.h"

typedef enum symbol_flag {
    SYMBOL_NUMBER = 1 << 0,
    SYMBOL_WEAK = 1 << 1,
    /* Without SYMBOL_NUMBER, it is the array of rank 0 that such a symbol was converted to. */
    SYMBOL_ON_HOST = 1 << 2
} symbol_flag;

/* 0 for anything that is not a symbol. */
unsigned symbol_flags(wf_array array);

static inline bool symbol_is(wf_array array)
{
    return symbol_flags(array) & SYMBOL_NUMBER;
}

/* Whether it acts as a number, known or not. */
static inline bool symbol_is_number(wf_array array)
{
    return tag_kind_of(array) == TAG_NUMBER || symbol_is(array);
}

/* A placeholder for numbers of the model's kind, as a temporary. */
wf_array symbol_create(wf_context *context, wf_array model, bool is_on_host);

/* A number as it is. For a symbol on the host, the value that it has while it is traced; for any
 * other, 1. */
operand symbol_sample(const operand *of);

/* What a function assumes of a symbol on the host, and checks at each call. */
typedef struct symbol_guard {
    node *symbol; /* a reference */
    bool is_fixed;
    int64_t low, high; /* inclusive; the range of an index, unless it is fixed at its sample */
} symbol_guard;

typedef STACK(symbol_guard, 8) symbol_guard_list;

/* Those of the function that this thread is tracing; or NULL. */
extern _Thread_local symbol_guard_list *symbol_guards;

/* Gives a symbol on the host as its sample, which it must then always equal. Gives anything else
 * as it is. */
wf_array symbol_fix(wf_array array);

/* Holds an integer symbol on the host within a range. */
wf_status symbol_confine(wf_array symbol, int64_t low, int64_t high);

/* symbol_fix, but any other symbol is evaluated, which fails if it needs a placeholder. */
wf_array symbol_read(wf_array array);

#endif
