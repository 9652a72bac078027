/* The loop IR: what lowering makes and the emitters print.
 *
 * A list of instructions with structured control flow, each named by its position. A value has
 * one lane or several, and a one-lane operand stands for the same value in every lane. There are
 * no 16-bit floats, only their bits. IR_OPERATION holds only operations that have a spelling, with
 * the machine's meaning: guarding a division or a shift is expand.c's job.
 *
 * A kernel may call routines, which are pure functions in the same IR: see math/math.h. */
#ifndef WEFT_CODEGEN_IR_IR_H
#define WEFT_CODEGEN_IR_IR_H

#include "codegen/kernel.h"
#include "codegen/operation.h"
#include "support/arena.h"

typedef int32_t ir_value;

typedef enum ir_opcode {
    /* Pure, and shared when equal. */
    IR_CONSTANT,  /* `detail` holds its bits */
    IR_PARAMETER, /* number `detail` */
    IR_ARGUMENT,  /* of a routine: number `detail` */
    IR_BUILTIN,   /* the ir_builtin `detail` */
    IR_LANE,      /* 0, 1, 2, ... */
    IR_OPERATION,
    IR_CALL,   /* of routine number `detail`, lane by lane; it gives its operands' type */
    IR_LOOKUP, /* an element of the routine's table */
    IR_MODULO,
    IR_CONVERT, /* a float must be within the integer type's range; never to bool */
    IR_BITCAST, /* between a float and the unsigned integer of its size */
    IR_FROM_FLOAT16,
    IR_TO_FLOAT16,
    IR_EXTRACT, /* `lanes` lanes, from lane `detail` on */
    IR_REVERSE,
    IR_ANY,     /* CPU: whether any lane is true */
    IR_SLIDE,   /* operand 0 moved up by `detail` lanes, with operand 1 in those that it leaves */
    IR_ZIP_LOW, /* in each 16 bytes: alternate lanes from the two operands' lower halves */
    IR_ZIP_HIGH,
    IR_PICK,  /* every `detail`th element of a run that operand 0 begins and operand 1 ends */
    IR_WEAVE, /* operand 0, with some lanes from operand 1: see ir_weave */
    /* Dropped if they are not used. */
    IR_LOAD, /* from buffer `detail`. Operands: the position, and how many lanes are live if
                not all. One position for several lanes is the first of a contiguous run. */
    IR_GET,  /* of a variable. Every use comes before that variable's next IR_SET. */
    /* Always kept. */
    IR_STORE,    /* as IR_LOAD, with the value as operand 2 */
    IR_ATOMIC,   /* GPU: an IR_STORE, lane by lane, that combines by `operation` */
    IR_PREFETCH, /* CPU: of the line at a position, which need not exist, in buffer `detail` */
    IR_SHUFFLE,  /* operand 0 as the thread has it whose number differs in the bit operand 1; every
                        thread of the block must arrive */
    IR_BARRIER,  /* GPU: waits for the block, and for its stores to local buffers */
    IR_VARIABLE, /* starts as operand 0 */
    IR_SET,
    IR_LOOP, /* its variable: from operand 0, below operand 1, in steps of operand 2 */
    IR_IF,   /* `detail` may be IR_RARELY */
    IR_ELSE,
    IR_END,
    IR_RETURN, /* ends a routine */
    IR_RETURN_UNLESS,
    IR_BREAK_UNLESS /* directly inside a loop */
} ir_opcode;

enum { IR_RARELY = 1 };

/* Of `count` vectors whose lanes are dealt out in turn, operand 1 is number `place`. The result is
 * the part of that run which begins at `first`, and has operand 0 in the other vectors' lanes. */
typedef struct ir_weave {
    int count, place, first;
} ir_weave;

static inline uint64_t ir_weave_encode(ir_weave weave)
{
    return (uint64_t)weave.first << 16 | (uint64_t)weave.place << 8 | (uint64_t)weave.count;
}

static inline ir_weave ir_weave_decode(uint64_t detail)
{
    return (ir_weave){(int)(detail & 0xFF), (int)(detail >> 8 & 0xFF), (int)(detail >> 16)};
}

typedef enum ir_builtin { IR_FIRST_TASK, IR_END_TASK, IR_BLOCK, IR_THREAD } ir_builtin;

typedef struct ir_instruction {
    uint8_t opcode, operation, type, lanes;
    uint8_t hints; /* of a whole load or store: access_hint bits */
    ir_value operands[3];
    uint64_t detail;
    const char *name; /* for the reader; may be NULL, and need not be unique */
    int32_t uses;     /* set by ir_finish; 0 for an instruction that is dropped */
} ir_instruction;

/* Each comes after those that it calls. */
typedef LIST(struct ir *) ir_routines;

typedef struct ir {
    arena *scratch;
    const kernel *description;
    LIST(ir_instruction) code;
    LIST(ir_value) visible; /* the pure values in scope, and NO_VALUE where a block begins */
    ir_routines *routines;  /* shared by a kernel and its routines */

    /* Of a routine. Its first instructions are its arguments. */
    const char *name; /* NULL for a kernel */
    int arity, lanes;
    bool is_out_of_line; /* it is long or it branches, and so has one lane */
    bool may_flush;      /* what is being added comes out the same if fma flushes subnormals */
    bool is_used;        /* set by ir_finish */
    LIST(uint64_t) table;
} ir;

ir *ir_create(arena *scratch, const kernel *description);
ir *ir_create_routine(const ir *caller, const char *name, int lanes);
ir_value ir_argument(ir *routine, int type);
void ir_return(ir *routine, ir_value result);

static inline ir_instruction *ir_at(const ir *function, ir_value value)
{
    return &function->code.items[value];
}

static inline int ir_type(const ir *function, ir_value value)
{
    return ir_at(function, value)->type;
}

/* Fast maths relaxes a kernel's own arithmetic, but a routine relies on each rounding. */
static inline bool ir_is_relaxed(const ir *function)
{
    return (function->description->device.features & TARGET_FAST_MATH) && !function->name;
}

/* The element type that TYPE_INDEX stands for in this kernel. */
static inline wf_dtype ir_machine_type(const ir *function, int type)
{
    if (type == TYPE_INDEX)
        return function->description->index_bits == 32 ? WF_I32 : WF_I64;
    return (wf_dtype)type;
}

/* The type that holds a value of a description's type, in a register and in memory. */
static inline int ir_register_type(int type)
{
    return dtype_is_half(type) ? WF_U16 : type;
}

static inline int ir_memory_type(int type)
{
    return type == WF_BOOL ? WF_U8 : ir_register_type(type);
}

/* The most lanes among three operands. */
int ir_widest(const ir *function, const ir_value *operands);

/* With `lanes` left 0, the instruction has as many as its widest operand. */
ir_value ir_add(ir *function, ir_instruction instruction);
ir_value ir_simple(ir *function, ir_opcode opcode, int type, ir_value first, ir_value second);

ir_value ir_bits(ir *function, int type, uint64_t bits);
ir_value ir_number(ir *function, int type, double value);
ir_value ir_index(ir *function, int64_t value);
ir_value ir_builtin_value(ir *function, ir_builtin which, const char *name);

ir_value ir_apply(ir *function, operation which, ir_value first, ir_value second, ir_value third);
ir_value ir_unary(ir *function, operation which, ir_value operand);
ir_value ir_binary(ir *function, operation which, ir_value first, ir_value second);
/* The second operand is a constant of the first's type. */
ir_value ir_with_number(ir *function, operation which, ir_value first, double second);
ir_value ir_select(ir *function, ir_value condition, ir_value if_true, ir_value if_false);
ir_value ir_modulo(ir *function, ir_value dividend, ir_value divisor);
/* Of indices that are not negative. */
ir_value ir_divide_up(ir *function, ir_value dividend, ir_value divisor);
/* Takes the lowest digit off `*number`. */
ir_value ir_take_digit(ir *function, ir_value *number, ir_value radix);
ir_value ir_convert(ir *function, int type, ir_value operand);

/* `lanes` lanes of a value, from lane `first` on. One that has a single lane is returned as it is.
 */
ir_value ir_extract(ir *function, ir_value whole, int first, int lanes);

/* Whether a condition holds in any lane. */
ir_value ir_any(ir *function, ir_value condition);

/* Names a value that has no name yet, and returns it. */
ir_value ir_name(ir *function, const char *name, ir_value value);

ir_value ir_variable(ir *function, const char *name, int lanes, ir_value initial);
ir_value ir_get(ir *function, ir_value variable);
void ir_set(ir *function, ir_value variable, ir_value value);

ir_value ir_loop(ir *function, const char *name, ir_value begin, ir_value end, ir_value step);
void ir_if(ir *function, ir_value condition);
void ir_else(ir *function);
void ir_end(ir *function);

/* Counts the uses, here and in the routines that are called. */
void ir_finish(ir *function);

/* A name for each instruction that `wants_name` picks, unique in the function. */
const char **ir_unique_names(const ir *function, const bool *wants_name);

#endif
