/* A program is a routine that has been planned whole: its steps, with loops among them, and a place
 * for every value. Running it plans nothing, and makes no node. It never changes. */
#ifndef WEFT_SRC_RUNTIME_PROGRAM_H
#define WEFT_SRC_RUNTIME_PROGRAM_H

#include "src/graph/block.h"
#include "src/plan/explain.h"

enum { NO_PLACE = -1, NO_OUTPUT = -1 };

/* A loop's body is the `length` steps after it. */
typedef struct program_loop {
    int32_t length;
    int32_t trips;     /* a slot: of a `for`, or the most for a `while` */
    int32_t going;     /* a slot of one bool in device memory, for a `while`; or NO_SLOT */
    int32_t unrolled;  /* the trips that the body makes */
    int32_t remainder; /* if it is not 0, the loop makes only the trips left over by this many */
    int32_t period;    /* after this many runs of the body, the swaps have cancelled out */
    int32_t batch;     /* of a `while`: the runs between looks at `going` */
    int32_t launches;  /* in the body, if it could be replayed; otherwise 0 */
} program_loop;

typedef enum program_step_kind {
    PROGRAM_DEVICE,
    PROGRAM_LOOP,     /* `slots` are pairs, which swap their memory after each run of the body */
    PROGRAM_EXTERNAL, /* `slots` are the results, then the arguments */
    PROGRAM_LIMITED   /* a kernel with a `while` in it, which sets `loop.going` at the limit */
} program_step_kind;

typedef struct program_step {
    program_step_kind kind;
    int32_t slot_count;
    int32_t *slots;
    device_step action;
    program_loop loop;
    block *external;
} program_step;

/* What one slot holds at the start of a run. */
typedef struct program_value {
    uint64_t number;
    int32_t place; /* a buffer of the workspace; NO_PLACE for a number or the caller's memory */

    /* For finding its place. */
    size_t bytes;
    int32_t first, last;  /* steps */
    int alignment, needs; /* what its memory has, and what the kernels that write it assume */
    bool is_input, is_shared, is_swapped;
} program_value;

typedef struct program {
    cache_item item;
    device *owner;
    uint64_t serial;
    int32_t launches; /* as in a loop */
    bool waits;       /* for the device, to learn whether a `while` has ended */
    STACK(program_step, 4) steps;
    STACK(program_value, 16) values;
    uint64_t *numbers;                 /* each value's, side by side */
    STACK(size_t, 4) places;           /* their bytes */
    STACK(int32_t, 8) inputs, outputs; /* slots */
    STACK(plan *, 4) plans;
} program;

typedef struct program_input {
    int32_t item;           /* of the routine */
    int32_t overwritten_by; /* the output that goes to the same memory; or NO_OUTPUT */
    bool is_number, is_unaligned;
    uint8_t unused[6];
} program_input;

typedef struct program_request {
    wf_context *context;
    const target *device;
    const routine *source;
    size_t input_count, output_count; /* the outputs are the routine's first */
    const program_input *inputs;
    /* For each output, if they go to the caller's memory. If this is NULL, each has a place in the
     * workspace to itself. */
    const bool *is_output_unaligned;
    explanation *explained; /* may be NULL */
} program_request;

typedef STACK(program_input, 16) program_input_list;

/* All the graph beneath some nodes, as a request for a program. Cannot be moved. */
typedef struct program_snapshot {
    program_request request;
    node_list inputs; /* the data and the numbers beneath */
    program_input_list described;
    routine *whole;
} program_snapshot;

/* End it even if this fails. */
wf_status program_snapshot_begin(program_snapshot *begun, const node_list *results);
void program_snapshot_end(program_snapshot *ended);

/* Plans, and compiles nothing. */
wf_status program_create(const program_request *request, program **created);

/* Accepts NULL. */
static inline void program_release(program *ended)
{
    cache_item_release(ended ? &ended->item : NULL);
}

/* `count`, if a device could record those steps and replay them; otherwise 0. */
int32_t program_count_launches(const program_step *steps, int32_t count);

/* program_run.c */

wf_status program_prepare(program *compiled);

/* The memory for one run at a time. */
typedef struct workspace {
    uint64_t *slots; /* room for a run's */
    buffer *buffers[];
} workspace;

wf_status workspace_create(const program *compiled, workspace **created);
void workspace_free(const program *compiled, workspace *ended); /* accepts NULL */

/* Fills the slots, but for those of the inputs and of the caller's outputs. `memory` may be NULL if
 * the program has no places. */
void program_fill_slots(const program *compiled, const workspace *memory, uint64_t *slots);

/* For a prepared program. On a CPU it takes no lock and allocates nothing. */
wf_status program_run(const program *compiled, uint64_t *slots);

#endif
