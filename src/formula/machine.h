/* The state of one run of a formula, which machine.c and the loops in run_loop.c share. */
#ifndef WEFT_SRC_FORMULA_MACHINE_H
#define WEFT_SRC_FORMULA_MACHINE_H

#include "src/formula/bytecode.h"

typedef struct machine {
    const bytecode *compiled;
    const bindings *bound;
    value *variables;
    value *top;     /* the first free place on the stack */
    value *storage; /* the same, for the items of sequences; each trip of a loop reuses its part */
    int depth;      /* of loops */
    int64_t unrolled_trips;
} machine;

/* Runs whole statements. If `last` is not NULL, the instructions end with an expression, and it is
 * given that value as a temporary. A failure's message points into the source. */
wf_status machine_run(machine *state, const instruction *first, const instruction *end,
                      wf_array *last);

/* One call and one subscript, for a language that parses its own expressions. Handles that they
 * make belong to the innermost scope. `arguments` has a value for every parameter, and `storage`
 * room for the callee's. With `assigned`, the result is `array` after array[key] = assigned. */
wf_status machine_call(const bindings *bound, const function *callee, const value *arguments,
                       value *storage, value *result);
wf_status machine_subscript(const bindings *bound, wf_array array, const value *key,
                            const value *assigned, value *result);

/* The name that an instruction points at. */
span machine_name_at(const machine *state, const instruction *step);

/* run_loop.c: runs an OPCODE_FOR or OPCODE_WHILE, and all that belongs to it. */
wf_status run_loop(machine *state, const instruction *loop);

#endif
