/* A call is an operation that a library performs on stored, row-major arrays. Its descriptor holds
 * all that Weft knows of it, and no other file has a case for any one call. */
#ifndef WEFT_SRC_GRAPH_CALL_H
#define WEFT_SRC_GRAPH_CALL_H

#include "jit/device.h"
#include "src/graph/shape.h"

enum { CALL_MAX_OPERANDS = 4, CALL_MAX_RESULTS = 4, CALL_MAX_OPTIONS = 4 };

typedef struct array_type {
    wf_dtype dtype;
    wf_shape shape;
} array_type;

static inline size_t array_type_bytes(const array_type *type)
{
    return (size_t)extents_product(type->shape.extents, 0, type->shape.rank) *
           wf_dtype_size(type->dtype);
}

/* One use of a call. */
typedef struct call_site {
    const struct call_descriptor *descriptor;
    int64_t options[CALL_MAX_OPTIONS]; /* the descriptor gives them their meaning */
    array_type operands[CALL_MAX_OPERANDS], results[CALL_MAX_RESULTS];
    size_t workspace_bytes;
    bool fast_math;
} call_site;

/* Addresses or handles on the device. No result overlaps an operand, another result or the
 * workspace, and a call never writes to an operand. */
typedef struct call_memory {
    void *operands[CALL_MAX_OPERANDS], *results[CALL_MAX_RESULTS];
    void *workspace; /* NULL if the call asked for none */
} call_memory;

/* One result's part in a gradient. */
typedef struct call_pullback {
    const int64_t *options;
    const wf_array *operands;
    int result;
    wf_array value, cotangent; /* of that result */
} call_pullback;

/* What `follow_axis` gives for an operand's axis that is no axis of the result. */
enum {
    CALL_AXIS_WHOLE = -1, /* the call needs all of it, so it cannot be split between ranks */
    CALL_AXIS_SUMMED = -2 /* each rank may do its part, and the partial results are added */
};

/* It must outlive every context, since nodes and plans point to it. */
typedef struct call_descriptor {
    const char *name;    /* in errors and graphs: "matmul" */
    const char *summary; /* in plans: "a matrix product, by the vendor's library" */
    int operand_count, result_count;

    /* Checks the operands and fills in `results`, from the options and the operands alone. */
    wf_status (*find_results)(call_site *site);
    /* Asked once, when the nodes are built. NULL if the call never needs a workspace. */
    wf_status (*find_workspace)(const call_site *site, device *owner, size_t *bytes);
    /* Appends one line, with no newline, in terms of in0, in1, ... and out0, out1, ... */
    void (*print)(const call_site *site, text *out);

    /* Plain C on host memory, for the interpreter. If it is NULL, `run` serves there too. */
    void (*reference)(const call_site *site, const call_memory *memory);
    /* On any other device. */
    wf_status (*run)(const call_site *site, device *owner, const call_memory *memory);

    /* What one float result adds to the cotangent of operand `which`, built with the public
     * interface; or "no array". NULL makes a gradient through the call an error. */
    wf_array (*pull_back)(const call_pullback *through, int which);
    /* The axis of a result that runs in step with an axis of operand `which`. NULL if every axis is
     * CALL_AXIS_WHOLE. */
    int (*follow_axis)(const call_site *site, int result, int which, int axis);
} call_descriptor;

/* Builds a lazy temporary for each result; on failure each is the error. `options` may be NULL. */
wf_status call_apply(const call_descriptor *descriptor, const int64_t options[CALL_MAX_OPTIONS],
                     const wf_array *operands, wf_array *results);

#endif
