/* A mask, `nonzero` or `bincount` evaluates while a formula is built, and stores only what it
 * needs. In `x += len(x[x > 0])` on many lines, each line would compute all the lines before it, in
 * a new kernel. So once several statements have evaluated, each that does also stores the
 * variables. */
#ifndef WEFT_SRC_FORMULA_CHECKPOINT_H
#define WEFT_SRC_FORMULA_CHECKPOINT_H

#include "src/formula/bytecode.h"

typedef struct checkpoint {
    const bytecode *compiled;
    const value *variables;
    const instruction *since; /* the first whose variable has not been looked at */
    int evaluating_statements;
    int64_t most_elements;    /* of a variable that may be stored */
    uint64_t newest_argument; /* a serial */
} checkpoint;

checkpoint checkpoint_begin(const bytecode *compiled, const value *variables);

/* For when the statement before `end` has run. A failure is left for the variable's reader to find.
 */
void checkpoint_after_statement(checkpoint *state, const instruction *end);

#endif
