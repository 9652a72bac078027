/* The operation table, as an enum and as data. */
#ifndef WEFT_CODEGEN_OPERATION_H
#define WEFT_CODEGEN_OPERATION_H

#include "codegen/scalar.h"

typedef enum operation {
#define OPERATION(id, ...) OP_##id,
#include "codegen/operations.def"
#undef OPERATION
    OP_ELEMENTWISE_COUNT,
    OP_CAST = OP_ELEMENTWISE_COUNT,
    /* Reductions are these two, OP_ADD, OP_MULTIPLY, OP_MINIMUM and OP_MAXIMUM. */
    OP_ARGMIN,
    OP_ARGMAX,
    OP_REPLACE, /* of a scatter: the new value takes the old one's place */
    OP_COUNT
} operation;

/* How the operands' promoted type becomes the type that an operation works in. */
typedef enum type_rule {
    RULE_ANY,
    RULE_NUMBER,   /* bool is an error */
    RULE_WIDEN,    /* bool becomes int8 */
    RULE_DIVIDE,   /* integers become the default float */
    RULE_FLOAT,    /* integers become the smallest float that holds them */
    RULE_ROUNDING, /* integers pass through */
    RULE_COMPARE,  /* RULE_ANY, giving bool */
    RULE_CLASSIFY, /* RULE_FLOAT, giving bool */
    RULE_LOGICAL,  /* everything becomes bool */
    RULE_BITS,     /* floats are an error */
    RULE_SHIFT,    /* RULE_BITS and RULE_WIDEN */
    RULE_WORDS,    /* each integer becomes uint64, and floats are an error */
    RULE_SELECT    /* the first operand becomes bool, and takes no part in promotion */
} type_rule;

typedef enum spelling_form {
    FORM_EXPANDED,
    FORM_INFIX,
    FORM_PREFIX,
    FORM_INTRINSIC,
    FORM_LIBRARY,
    FORM_SELECTION
} spelling_form;

typedef struct operation_row {
    const char *name;
    int arity;
    type_rule rule;
    int cost;
    spelling_form form;
    const char *c, *llvm_float, *llvm_signed, *llvm_unsigned;
} operation_row;

extern const operation_row operation_table[OP_COUNT];

static inline bool operation_gives_bool(operation which)
{
    const type_rule rule = operation_table[which].rule;
    return rule == RULE_COMPARE || rule == RULE_CLASSIFY;
}

static inline bool reduction_finds_position(operation which)
{
    return which == OP_ARGMIN || which == OP_ARGMAX;
}

/* The value that a reduction starts from; for argmin and argmax, the best so far. */
scalar reduction_identity(operation which, wf_dtype type);
/* The value that changes nothing when scattered. Adding +0.0 would lose the sign of a -0.0. */
scalar scatter_identity(operation which, wf_dtype type);
const char *reduction_name(operation which);

/* The reference result of an element-wise operation that works in `type`. The caller sets the
 * floating-point mode. */
scalar operation_evaluate(operation which, wf_dtype type, const scalar *operands);

#endif
