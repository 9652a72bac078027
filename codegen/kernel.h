/* The kernel description: the emitters' whole input, and the kernel cache's whole key.
 *
 * A description is one block of `bytes` bytes, with no pointers and no padding. It holds a tree of
 * stages, each a nest of loops with its schedule, and a list of values, each after its operands.
 *
 * Reductions and stores are the results of a stage. Any other value is not tied to a loop: lowering
 * computes it as far out as the loop variables that it depends on allow. Sizes, offsets and the
 * caller's scalars are parameters, so that new ones compile nothing. */
#ifndef WEFT_CODEGEN_KERNEL_H
#define WEFT_CODEGEN_KERNEL_H

#include "codegen/dtype.h"
#include "codegen/schedule.h"
#include "codegen/target.h"

enum { KERNEL_MAX_LOOPS = 63, KERNEL_MAX_STAGES = 16, VALUE_OPERANDS = 4, NO_VALUE = -1 };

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

/* Memory that lasts for one task or block. Buffers are numbered on from the last parameter. */
typedef struct kernel_local {
    int32_t type, length;
} kernel_local;

typedef enum kernel_value_kind {
    VALUE_CONSTANT,    /* `detail` holds its bits */
    VALUE_PARAMETER,   /* number `detail` */
    VALUE_LOOP,        /* the variable of loop number `detail` */
    VALUE_TILE_OFFSET, /* that variable, counted from the start of the loop's tile */
    VALUE_OPERATION,   /* `operation` of the operands; for a cast, to `type` */

    /* Indices with boundaries. `detail` is what operand 0 adds from lane to lane, if it is known.
     */
    VALUE_QUOTIENT, /* operand 0, which is not negative, over operand 1 */
    VALUE_MODULO,   /* the remainder of that */
    VALUE_WRAP,     /* VALUE_MODULO, where the quotient is known to be 0 or 1 */
    VALUE_CLAMP,    /* operand 0 held between 0 and operand 1, inclusive */
    VALUE_OUTSIDE,  /* 1 where that would change operand 0, and otherwise 0 */

    /* What stage number `stage` carries into a trip: operand 0 into the first, and then what its
     * VALUE_NEXT gives. If `detail` is 0, it is the same in every lane. */
    VALUE_CARRY,

    /* `operation` of operand 0 over the steps so far of the one loop of stage number `stage`. If
     * `detail` is 1, the present step is left out. */
    VALUE_SCAN,

    /* Element operand 0 of buffer `detail`. CPU: operand 1, if there is one, is how much further on
     * lies an element to prefetch. */
    VALUE_LOAD,

    /* The results of stage number `stage`. */
    VALUE_REDUCE, /* `operation` of operand 0; for argmin and argmax, operand 1 is each element's
                     position. At AT_TILE_ROW it goes to buffer `detail`, and may use the next. */
    VALUE_NEXT, /* operand 0 for the next trip of operand 1, a VALUE_CARRY; and so its last value */
    VALUE_WHILE,  /* ends the trips once operand 0 fails in every lane. If that takes as many as the
                     loop's extent, it stores 1 at the start of buffer `detail`. */
    VALUE_STORE,  /* operand 1 to element operand 0 of buffer `detail` */
    VALUE_SCATTER /* the same, but by `operation` with what is there; lanes and threads may meet.
                     OP_REPLACE skips a negative position, and a GPU's never meet. */
} kernel_value_kind;

/* The last operand only orders: it is a result that must be complete first, such as the store that
 * fills the local buffer that a load reads. */
enum { OPERAND_AFTER = VALUE_OPERANDS - 1 };

/* A result that has this operand takes that one's place in its stage's interior, where indices
 * have no boundaries and updates no guards. Elsewhere its loads may be out of range. */
enum { OPERAND_GENERAL = 2 };

typedef struct kernel_value {
    uint8_t kind, operation, type, stage;
    access_schedule access;
    int32_t operands[VALUE_OPERANDS]; /* NO_VALUE where there is none */
    uint64_t detail;
} kernel_value;

typedef struct kernel_loop {
    int32_t extent; /* a value, which may depend on the loops of enclosing stages */
    int32_t tile;   /* stage 0: a value, how much of it is one task or block; or NO_VALUE */
    /* AT_TILE: the loop of stage 0 whose tile it covers. Its `extent` is the steps that it adds. */
    int32_t follows;
} kernel_loop;

/* Loops that run one directly inside another. Stage 0 is the parallel one, and may have none. */
typedef struct kernel_stage {
    uint8_t parent;
    uint8_t first_loop, loop_count;
    uint8_t unused;
    stage_schedule schedule;
    /* An index that is 0 where the vector that begins there is in the interior; or NO_VALUE. */
    int32_t edge;
} kernel_stage;

typedef struct kernel {
    uint32_t bytes;
    int32_t value_count, parameter_count, loop_count, stage_count, local_count;
    int32_t index_bits; /* 32 or 64 */
    int32_t is_written; /* by hand: it has only parameters, and after them its source as a string */
    thread_schedule threads;
    target device;
    kernel_stage stages[KERNEL_MAX_STAGES];
    kernel_value values[]; /* and after them the loops, the locals and the parameters */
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

static inline const kernel_local *kernel_locals(const kernel *description)
{
    return (const kernel_local *)(kernel_loops(description) + description->loop_count);
}

static inline const kernel_parameter *kernel_parameters(const kernel *description)
{
    return (const kernel_parameter *)(kernel_locals(description) + description->local_count);
}

static inline bool kernel_is_local(const kernel *description, uint64_t buffer)
{
    return buffer >= (uint64_t)description->parameter_count;
}

static inline bool value_is_result(const kernel_value *of)
{
    return of->kind >= VALUE_REDUCE;
}

static inline bool value_is_for_interior(const kernel_value *of)
{
    return value_is_result(of) && of->operands[OPERAND_GENERAL] != NO_VALUE;
}

static inline bool kernel_is_tiled(const kernel *description)
{
    return description->stage_count > 1 && description->stages[1].schedule.level == AT_TILE;
}

/* The order of stages that do not wait for each other. A recurrence's trips come last, since they
 * may read what its other stages store. */
static inline int32_t kernel_stage_in_turn(const kernel *description, int32_t turn)
{
    return description->stages[1].schedule.carries ? description->stage_count - turn : turn;
}

static inline bool value_has_boundary(const kernel_value *of)
{
    return of->kind >= VALUE_QUOTIENT && of->kind <= VALUE_CLAMP;
}

static inline int32_t stage_last_loop(const kernel_stage *stage)
{
    return stage->first_loop + stage->loop_count - 1;
}

/* How many threads divide the stage's innermost loop between them. */
static inline int32_t stage_sharing(const kernel *description, int32_t stage)
{
    return stage != 0 && description->stages[stage].parent == 0 ? description->threads.sharing : 1;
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
