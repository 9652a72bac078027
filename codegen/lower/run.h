/* Running the loops of one nest, down to its body. */
#ifndef WEFT_CODEGEN_LOWER_RUN_H
#define WEFT_CODEGEN_LOWER_RUN_H

#include "codegen/lower/lowering.h"

/* A sweep in progress. */
typedef struct run {
    lowering *state;
    const sweep *job;
    const kernel_nest *nest;
    int32_t last_loop;
    range ranges[KERNEL_MAX_LOOPS];
    int32_t sharers;    /* the threads that the innermost loop is dealt out to */
    bool flat;          /* that loop counts through all the nest's loops at once */
    ir_value may_store; /* false in a thread that only keeps its team company; or NO_VALUE */
} run;

run run_begin(lowering *state, const sweep *job);

void run_compute_operands(const run *current);

/* How far one step of a task, thread or flat count takes a loop. */
ir_value run_unit(const run *current, int32_t loop);

/* Takes the lowest digit off `*number`. */
ir_value run_take_digit(ir *code, ir_value *number, ir_value radix);

/* The loop that has a place among the digits of a count. */
int32_t run_loop_in_place(const run *current, int32_t place);

/* Where each of the nest's loops stands at step `number`. The outermost may be past its end. */
void run_locate(const run *current, ir_value number, ir_value *starts);

void run_loops(const run *current, int32_t loop);

/* A GPU thread's vector may be the last of its row. */
void run_thread_body(const run *current);

/* All of the nest's variables are bound. Every load comes before any store, which is what lets an
 * output take an input's place. */
void run_body(const run *current, ir_value live);

#endif
