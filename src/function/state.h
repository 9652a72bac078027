/* The inside of a function. */
#ifndef WEFT_SRC_FUNCTION_STATE_H
#define WEFT_SRC_FUNCTION_STATE_H

#include "src/function/function.h"
#include "src/graph/symbol.h"
#include "src/runtime/program.h"
#include "support/thread.h"

enum { FUNCTION_FRAMES = 64, FUNCTION_MOST_ARGUMENTS = 256 /* and as many results */ };

typedef struct function_argument {
    array_type type;
    size_t bytes;
    /* For the memory that a call gives it: how much it covers, and the bits that an aligned address
     * lacks. An OpenCL handle covers only itself, and is always aligned. */
    uintptr_t span, misaligned;
    bool is_number;
    char *name;
} function_argument;

/* Numbers are worked out on the host at each call, in order: first the arguments and the captured
 * numbers, and then the operations on those. */
typedef struct function_number {
    int32_t item;
    int32_t operands[NODE_MAX_OPERANDS]; /* in the same list */
    wf_array value;                      /* of one that is captured; otherwise "no array" */
    wf_dtype dtype;
    int32_t source;          /* whose value it has: itself, or what it is a conversion of */
    bool is_weak, is_passed; /* to kernels */
} function_number;

typedef struct function_guard {
    int32_t number;
    int32_t argument; /* one that the number depends on */
    bool is_fixed;
    int64_t low, high; /* both the bits of its value, if it is fixed */
} function_guard;

/* The memory of one call at a time. */
typedef struct frame {
    _Alignas(CACHE_LINE_BYTES) atomic_bool is_taken;
    workspace *memory;
} frame;

/* How a call's memory is laid out: for each argument and then each result, one of these bits, and
 * for an argument the result that overwrites it plus one, above them. */
enum { LAYOUT_UNALIGNED = 1, LAYOUT_RESULT = 2 };
typedef uint16_t layout_code;

/* The program for one layout. */
typedef struct variant {
    frame frames[FUNCTION_FRAMES];
    program *compiled;
    struct variant *next;
    layout_code layout[];
} variant;

struct wf_function {
    wf_context *context;
    lent_options options; /* the context's, when it was made */
    routine *body;        /* its outputs are the results, and then the guarded numbers */
    node_list captured;   /* evaluated, unless they are numbers or need a placeholder */
    STACK(buffer *, 4) captured_data; /* for each of those; NULL for a number */
    bool is_callable;                 /* none of them needs a placeholder */
    size_t argument_count, result_count;
    function_argument *arguments, *results;
    STACK(function_number, 4) numbers;
    size_t number_arguments;
    bool has_arithmetic; /* or guards, or captured numbers */
    STACK(function_guard, 4) guards;
    _Atomic(variant *) variants;
    variant *usual; /* for memory that is aligned and apart; NULL on the interpreter */
};

/* For NULL, fails with the reason that this thread's latest function did. */
wf_status function_check(const wf_function *function);

/* "x: float32 (256,)"; a result has no name. */
void function_print_argument(const function_argument *each, text *out);

/* For the usual layout, and with no device yet. The request points into `inputs`. */
wf_status function_request_program(const wf_function *function, program_input_list *inputs,
                                   program_request *request);

/* numbers.c */

/* Lists the numbers, and the guards on the outputs that follow the results. */
wf_status numbers_find(wf_function *function, const symbol_guard_list *guards);

/* `values` has a place for each number, and those of the arguments are set. They may be symbols. */
wf_status numbers_compute(const wf_function *function, const char *caller, wf_array *values);

/* call.c */

/* The inputs of the function's programs: its arrays, captured ones included, and then the numbers
 * that are passed. `layout` may be NULL for the usual one. */
wf_status call_list_inputs(const wf_function *function, const layout_code *layout,
                           program_input_list *inputs);

/* Compiles for memory that is aligned and apart, and makes this thread's workspace. */
wf_status call_prepare(wf_function *function);
void call_free_variants(wf_function *function);

#endif
