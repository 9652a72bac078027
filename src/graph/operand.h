/* A wf_array that has been looked up: a node, or a number that has no context. */
#ifndef WEFT_SRC_GRAPH_OPERAND_H
#define WEFT_SRC_GRAPH_OPERAND_H

#include "src/graph/node.h"
#include "src/graph/tag.h"

typedef struct operand {
    node *array; /* a reference of its own; NULL for a number */
    wf_dtype dtype;
    uint32_t flags; /* a number's TAG_ flags */
    scalar value;
    double imaginary; /* of a complex number, whose real part is the value */
} operand;

static inline bool operand_is_weak(const operand *of)
{
    return of->flags & TAG_WEAK;
}

static inline wf_array number_make(wf_dtype dtype, uint32_t flags, scalar held)
{
    return tag_make(TAG_NUMBER, flags, (uint32_t)dtype, held.natural);
}

/* For what is known to be TAG_NUMBER. */
static inline operand operand_of_number(wf_array number)
{
    return (operand){.dtype = (wf_dtype)tag_detail(number),
                     .flags = tag_flags(number),
                     .value.natural = number.bits,
                     .imaginary = tag_imaginary(number)};
}

/* Fails for an error array with that array's own message. `caller` names the operation. */
wf_status operand_acquire(const char *caller, wf_array array, operand *acquired);

/* All or none. `*context` is the one that they share, or NULL if all are numbers. */
wf_status operands_acquire(const char *caller, size_t count, const wf_array *arrays,
                           operand *acquired, wf_context **context);
void operands_release(size_t count, operand *acquired);

/* A new reference, to what must be an array and not a number. */
wf_status operand_node(const char *caller, wf_array array, node **acquired);

/* The same two, for an operation that will build on them: they call growth_limit. */
wf_status operands_acquire_to_build(const char *caller, size_t count, const wf_array *arrays,
                                    operand *acquired, wf_context **context);
wf_status operand_node_to_build(const char *caller, wf_array array, node **acquired);

/* Whether a weak integer is within an integer type's range. True for any other operand. */
bool operand_fits(const operand *number, wf_dtype dtype);

/* A number's value in `dtype`; a weak integer that does not fit is an error. */
wf_status operand_convert_number(const char *caller, const operand *number, wf_dtype dtype,
                                 scalar *converted);

/* The same as the bits that a node or a kernel holds. */
wf_status operand_encode(const char *caller, const operand *number, wf_dtype dtype, uint64_t *bits);

/* A new reference to a node with the operand's values in `dtype`. */
wf_status operand_convert(const char *caller, wf_context *context, const operand *from,
                          wf_dtype dtype, node **converted);

#endif
