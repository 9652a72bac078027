/* How a cotangent passes from a node to an operand. Rules build with the public interface, so what
 * they give can be differentiated again. Their temporaries belong to the caller's scope. */
#ifndef WEFT_SRC_GRADIENT_RULE_H
#define WEFT_SRC_GRADIENT_RULE_H

#include "src/graph/node.h"

typedef struct pullback {
    const node *array; /* for its fields that never change; its operands may be gone */
    wf_array result, operands[NODE_MAX_OPERANDS];
    wf_array cotangent; /* with the result's type and shape */
} pullback;

/* What the node adds to the cotangent of a float operand, with that operand's type and shape;
 * "no array" if it adds nothing. */
wf_array rule_apply(const pullback *through, int which);

/* The rules by kind. Each may leave axes along which the operand broadcasts. */
wf_array rule_map(const pullback *through, int which);
wf_array rule_view(const pullback *through);
wf_array rule_any_view(const pullback *through);
wf_array rule_update(const pullback *through, int which);
wf_array rule_reduce(const pullback *through);
wf_array rule_gather(const pullback *through);
wf_array rule_scatter(const pullback *through, int which);

/* A formula over the cotangent g, the result r, the operands x, y and z, and `extra`. */
wf_array rule_formula(const pullback *through, const char *formula, wf_array extra);

#endif
