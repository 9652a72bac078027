#ifndef WEFT_SRC_GRADIENT_RULE_LOOP_H
#define WEFT_SRC_GRADIENT_RULE_LOOP_H

#include "src/graph/block.h"

/* The gradient through a block. `cotangents` has one for each result, which may be "no array".
 * Gives a temporary in `parts` for each operand that `is_wanted`. */
wf_status rule_block(const node *head, const wf_array *cotangents, const bool *is_wanted,
                     wf_array *parts);

#endif
