/* The kernel description: the emitters' whole input, and the kernel cache's whole key.
 *
 * A description is one block of `bytes` bytes, with no pointers and no padding. It holds a tree
 * of loop nests and a list of values, each after its operands. A value is not tied to a loop:
 * lowering computes it as far out as the loop variables it depends on allow. Sizes, offsets and
 * the caller's scalars are parameters, so that new ones compile nothing. */
#ifndef WEFT_CODEGEN_KERNEL_H
#define WEFT_CODEGEN_KERNEL_H

#include "codegen/dtype.h"
#include "codegen/target.h"

enum {
    KERNEL_MAX_LOOPS = 64,
    KERNEL_MAX_NESTS = 16,
    KERNEL_HELD_ELEMENTS = 4096,
    KERNEL_ACROSS_ELEMENTS = 2048,
    KERNEL_LINE_BYTES = 64,
    KERNEL_STREAMED_BYTES = 16, /* the narrowest store that can be streamed */
    KERNEL_PICKED_STRIDE = 8, /* CPU: up to this, a constant stride is loaded whole and shuffled */
    NO_VALUE = -1
};

typedef enum parameter_kind {
    PARAMETER_INPUT,
    PARAMETER_OUTPUT,
    PARAMETER_SCALAR, /* from the caller */
    PARAMETER_EXTENT, /* the rest have TYPE_INDEX, and differ only in the name they are given */
    PARAMETER_STRIDE,
    PARAMETER_OFFSET,
    PARAMETER_TILE,
    PARAMETER_AHEAD
} parameter_kind;

/* A launch passes one 64-bit word for each parameter: a buffer's address or handle, or a value
 * in the word's low bytes. Bool is one byte, and a 16-bit float is its bits. */
typedef struct kernel_parameter {
    uint8_t kind;
    uint8_t type;
    uint8_t may_alias; /* this buffer can be the same memory as another parameter */
    uint8_t unused;
} kernel_parameter;

typedef enum kernel_value_kind {
    VALUE_CONSTANT,  /* `detail` holds its bits */
    VALUE_PARAMETER, /* number `detail` */
    VALUE_LOOP,      /* the variable of loop number `detail` */
    VALUE_OPERATION, /* `operation` of the operands; for a cast, to `type` */
    VALUE_QUOTIENT,  /* index: operand 0, which is not negative, over operand 1 */
    VALUE_MODULO,    /* index: the remainder of that */
    VALUE_WRAP,      /* index: VALUE_MODULO, where the quotient is known to be 0 or 1 */
    VALUE_CLAMP,     /* index: operand 0 held between 0 and operand 1, inclusive */
    VALUE_LOAD,      /* element operand 0 of parameter `detail`. CPU: operand 1, if there is one, is
                        how much further on lies an element that will soon be wanted. */
    VALUE_RECALL,    /* CPU: what the VALUE_HELD value number `detail` was at step operand 0 of its
                        loop */
    VALUE_REDUCE,    /* reduction `operation` of operand 0 over nest `detail`; for argmin and
                              argmax, operand 1 is each element's position */
    VALUE_STORE      /* operand 1 to element operand 0 of parameter `detail` */
} kernel_value_kind;

typedef enum value_flag {
    VALUE_ALIGNED = 1 << 0,  /* load or store: whole vectors lie on their natural boundary */
    VALUE_STREAMED = 1 << 1, /* CPU store: the output is too large to be worth caching. Unless it is
                                aligned, each run streams whole cache lines and stores its ends in
                                the usual way. */
    VALUE_COMBINED =
        1 << 2, /* store: by `operation`, with what is there; lanes and threads may meet */
    VALUE_STAGED = 1 << 3,    /* CPU load: contiguous along the last loop but one, so each tile is
                                 first transposed onto the stack */
    VALUE_HELD = 1 << 4,      /* CPU: kept on the stack for the rest of the row, which is at most
                                KERNEL_HELD_ELEMENTS long */
    VALUE_BACKWARDS = 1 << 5, /* a staged load: its addresses fall along that loop */
    VALUE_ON_LINE = 1 << 6    /* a streamed store: its buffer begins a cache line */
} value_flag;

typedef struct kernel_value {
    uint8_t kind, operation, type, flags;
    int32_t operands[3]; /* NO_VALUE where there is none */
    uint64_t detail;
} kernel_value;

typedef struct kernel_loop {
    int32_t extent; /* a value, which may depend on the loops of enclosing nests */
    int32_t tile;   /* CPU, nest 0: a value, how much of this loop is one task; or NO_VALUE */
} kernel_loop;

/* Loops that run one directly inside another. Nest 0 is the parallel one, and may have none. */
typedef struct kernel_nest {
    uint8_t parent;
    uint8_t first_loop, loop_count;
    uint8_t lanes;   /* above 1, the innermost loop is vectorised; nests inside it are not */
    uint8_t even;    /* that loop's extent is a multiple of `lanes` */
    uint8_t blocked; /* long enough that float sums need a second level of accumulators */
    uint8_t spread; /* GPU, nest 0: a thread's lanes lie evenly across the tile, not side by side */
    uint8_t across; /* CPU: it runs outside the last loop of nest 0, with accumulators on the stack
                       for a whole tile */
} kernel_nest;

typedef struct kernel {
    uint32_t bytes;
    int32_t value_count, parameter_count, loop_count, nest_count;
    int32_t store_nest; /* 0, or a child of it that walks along a row */
    int32_t index_bits; /* 32 or 64 */
    int32_t team;       /* GPU: threads that share the children of nest 0 between them */
    int32_t team_step;  /* GPU: the distance between neighbours in a team; 1 for rows */
    int32_t descends;   /* GPU: neighbouring threads step along the last loop but one of nest 0 */
    target device;
    kernel_nest nests[KERNEL_MAX_NESTS];
    kernel_value values[]; /* and after them the loops, then the parameters */
} kernel;

/* Of a set with a bit for each loop; -1 if it is empty. A loop is numbered after those around it.
 */
static inline int32_t deepest_loop(uint64_t loops)
{
    return loops ? 63 - __builtin_clzll(loops) : -1;
}

static inline const kernel_loop *kernel_loops(const kernel *description)
{
    return (const kernel_loop *)(description->values + description->value_count);
}

static inline const kernel_parameter *kernel_parameters(const kernel *description)
{
    return (const kernel_parameter *)(kernel_loops(description) + description->loop_count);
}

static inline bool parameter_is_buffer(kernel_parameter parameter)
{
    return parameter.kind == PARAMETER_INPUT || parameter.kind == PARAMETER_OUTPUT;
}

/* The size of a parameter as a GPU kernel declares it. */
static inline size_t kernel_parameter_bytes(const kernel *description, int32_t position)
{
    const kernel_parameter parameter = kernel_parameters(description)[position];
    if (parameter_is_buffer(parameter))
        return sizeof(void *);
    return parameter.type == TYPE_INDEX ? (size_t)description->index_bits / 8
                                        : wf_dtype_size((wf_dtype)parameter.type);
}

#endif
