/* How a cotangent passes from a node to an operand. Rules build with the public interface, so what
 * they give can be differentiated again. Their temporaries belong to the caller's scope.
 *
 * The cotangent of a 16-bit float is float32, and is rounded only when it reaches a variable. */
#ifndef WEFT_SRC_GRADIENT_RULE_H
#define WEFT_SRC_GRADIENT_RULE_H

#include "src/ops/composite.h"

typedef struct pullback {
    const node *array; /* for its fields that never change; its operands may be gone */
    wf_array result, operands[NODE_MAX_OPERANDS]; /* for a composite, operand 0 is its argument */
    wf_array cotangent;                           /* with the result's shape */
} pullback;

/* What the node adds to the cotangent of a float operand, with that operand's shape;
 * "no array" if it adds nothing. */
wf_array rule_apply(const pullback *through, int which);

/* The rules by kind. Each may leave axes along which the operand broadcasts. */
wf_array rule_map(const pullback *through, int which);
wf_array rule_view(const pullback *through);
wf_array rule_any_view(const pullback *through);
wf_array rule_update(const pullback *through, int which);
wf_array rule_reduce(const pullback *through);
wf_array rule_scan(const pullback *through);
wf_array rule_composite(const pullback *through);
wf_array rule_prod(const pullback *through, wf_axes axes);
wf_array rule_cumulative_prod(const pullback *through, int axis);
wf_array rule_spread(const pullback *through, wf_axes axes, composite function);
wf_array rule_gather(const pullback *through);
wf_array rule_scatter(const pullback *through, int which);

/* Sums over the axes along which `shape` broadcasts to the array's. */
wf_array rule_sum_to_shape(wf_array array, wf_shape shape);

/* A weak power of two that takes a product of two subnormals into range: 2^88, or for float64
 * 2^704. */
wf_array rule_huge(wf_dtype dtype);

/* The cotangent times a derivative that may have overflowed, so 0 where the cotangent is 0. */
wf_array rule_weigh(wf_array cotangent, wf_array derivative);

#endif
