/* The graph. What a node means never changes; evaluating it only swaps its operands for data.
 * No node but a buffer is empty, so no later stage meets an extent of 0. */
#ifndef WEFT_SRC_GRAPH_NODE_H
#define WEFT_SRC_GRAPH_NODE_H

#include "codegen/operation.h"
#include "src/graph/context.h"

typedef enum node_kind {
    NODE_BUFFER,   /* one that never had data is a placeholder */
    NODE_SCALAR,   /* every element has the bits in attribute 0, which a kernel is passed */
    NODE_CONSTANT, /* the same, but compiled in */
    NODE_INDEX,    /* rank 1: each element is its own position */
    NODE_MAP,      /* `operation` of the operands, which broadcast */
    NODE_VIEW,     /* a view_axis for each axis of the operand */
    NODE_RESHAPE,  /* see also pairs.h */
    NODE_STRIDED,  /* of a rank-1 operand: an offset, then a stride for each axis */
    NODE_REDUCE,   /* keeps its rank. For each axis a window: how many elements become one */
    NODE_SCAN,     /* the running `operation` along the axis in attribute 0 */
    NODE_UPDATE,   /* operand 0, with operand 1 written where the view_axis attributes point */
    NODE_CALL,     /* one result of a library call: see call_node.h */
    NODE_GATHER,   /* operand 0 at the positions in operand 1, along the axis in attribute 0 */
    NODE_SCATTER, /* operand 0, with operand 1 combined by `operation` into the positions in operand
                     2, along the axis in attribute 0; see also SCATTER_IS_DISTINCT */
    NODE_BUNDLE,  /* holds the operands of a loop or an external function: see block.h */
    NODE_RESULT   /* of the block at operand 0, the result whose number is attribute 0 */
} node_kind;

/* What a gradient, or the division of rows between ranks, makes of a node. Plans take no notice. */
typedef enum node_role {
    ROLE_ORDINARY,
    ROLE_VARIABLE,
    ROLE_CONSTANT,
    ROLE_COMPOSITE_ARGUMENT, /* see src/ops/composite.h */
    ROLE_COMPOSITE_RESULT
} node_role;

/* The attribute of a scatter that promises that no two of its values meet. Only OP_REPLACE has it
 * set, and on a GPU always does. Otherwise the last value wins. OP_REPLACE also skips a negative
 * index, which must be so low that the element's row-major position is negative too. */
enum { SCATTER_IS_DISTINCT = 1 };

typedef enum view_mode { VIEW_PLAIN, VIEW_WRAP, VIEW_CLAMP } view_mode;

/* A position along one axis of the source: offset + step * (the position along `axis` of the
 * view), then wrapped or clamped to the source's extent. It is never negative before wrapping. */
typedef struct view_axis {
    int64_t axis; /* -1 if the position is fixed */
    int64_t step, offset, mode;
} view_axis;

enum {
    NODE_MAX_OPERANDS = 4, /* only a call has more than three */
    VIEW_AXIS_WORDS = sizeof(view_axis) / sizeof(int64_t),
    NODE_SMALL_ELEMENTS = 65536,
    NODE_LEVEL_BYTES = 1024 /* what one level of a graph takes on the host, with its trace */
};

static inline view_axis view_axis_at(const int64_t *attributes, int axis)
{
    const int64_t *words = attributes + (ptrdiff_t)axis * VIEW_AXIS_WORDS;
    return (view_axis){words[0], words[1], words[2], words[3]};
}

static inline bool node_kind_is_view(node_kind kind)
{
    return kind == NODE_VIEW || kind == NODE_RESHAPE || kind == NODE_STRIDED;
}

/* Whether it is operand 0 with some elements changed. */
static inline bool node_kind_is_update(node_kind kind)
{
    return kind == NODE_UPDATE || kind == NODE_SCATTER;
}

static inline bool node_kind_is_source(node_kind kind)
{
    return kind == NODE_BUFFER || kind == NODE_SCALAR || kind == NODE_CONSTANT ||
           kind == NODE_INDEX;
}

typedef enum handle_kind { HANDLE_TEMPORARY, HANDLE_HELD, HANDLE_KEPT, HANDLE_KINDS } handle_kind;

typedef struct node {
    atomic_int references;
    atomic_int handles[HANDLE_KINDS];
    atomic_int depth; /* of the unevaluated graph beneath, at most */
    atomic_int variable_handles;
    uint8_t kind, operation, rank, attribute_count, role;
    bool is_joined;           /* a complex node that pairs_join has made */
    uint8_t symbol;           /* symbol_flag bits */
    stripe_set stripe, reach; /* its own, and with those of all that has been beneath it */
    wf_dtype dtype;
    int64_t size;
    int64_t footprint;       /* the size of the largest buffer beneath */
    uint64_t serial;         /* rises in the order of building, and is above its operands' */
    uint64_t newest_data;    /* the highest serial of a buffer beneath */
    _Atomic int64_t backlog; /* bytes that the graph beneath has gained since growth.c looked */
    wf_context *context;
    const char *remark;    /* a sentence for the reader of a plan that computes it; or NULL */
    struct layout *layout; /* how it is divided between ranks; NULL in an ordinary context */

    union {
        struct block *block; /* of the bundle that is a block's head */
        uint64_t sample;     /* of a symbol that is on the host: the bits of a `scalar` */
        int32_t slot;        /* of a placeholder in a program that is being built */
    };

    /* Changed only under its own stripe. */
    struct node *operands[NODE_MAX_OPERANDS]; /* NULL past the last */
    buffer *data;
    wf_status lost; /* why a buffer no longer has its data */
    bool claimed;   /* an evaluation is about to store it */
    uint64_t walk;  /* the latest walk to pass, and that walk's notes: */
    int32_t position, edges;
    struct node *next_dead;
    bool had_history;
    struct node *next_with_history, **history_link; /* the context's list, while it is in it */

    int64_t extents[]; /* and after them the attributes */
} node;

typedef struct node_fields {
    node_kind kind;
    operation operation;
    wf_dtype dtype;
    int rank;
    const int64_t *extents;
    node *operands[NODE_MAX_OPERANDS];
    int attribute_count;
    const void *attributes;
    buffer *data;
} node_fields;

/* Takes its own references to the operands and the data. Refuses a shape that is too large. */
wf_status node_create(wf_context *context, const node_fields *fields, node **created);

/* The same without the context's `admit` hook, for a caller that sets the layout itself. */
wf_status node_create_bare(wf_context *context, const node_fields *fields, node **created);

/* NODE_CONSTANT if `literal`, else NODE_SCALAR. */
wf_status node_create_filled(wf_context *context, wf_dtype dtype, int rank, const int64_t *extents,
                             uint64_t bits, bool literal, node **created);

wf_status node_create_placeholder(wf_context *context, wf_dtype dtype, int rank,
                                  const int64_t *extents, node **created);

static inline node *node_retain(node *shared)
{
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

void node_release(node *shared); /* accepts NULL */

static inline const int64_t *node_attributes(const node *of)
{
    return of->extents + of->rank;
}

static inline size_t node_bytes(const node *of)
{
    return (size_t)of->size * (size_t)dtype_bytes(of->dtype);
}

/* Whether storing it could cost no more memory than one of its inputs takes. A node that is larger,
 * such as an outer product, may never need to exist. */
static inline bool size_is_storable(int64_t size, int64_t footprint)
{
    return size <= NODE_SMALL_ELEMENTS || size <= footprint;
}

wf_shape node_shape(const node *of);

/* A new reference to the node's data, or NULL if it has none. In a distributed context it is this
 * rank's part. */
buffer *node_data(node *of);

#endif
