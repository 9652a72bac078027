/* A parsed formula: postfix instructions for a stack machine. It has no branch and no call, and
 * each trip of a loop reuses the memory of the one before, so the size of a run's frame is known
 * beforehand. It is immutable, and shared by threads. */
#ifndef WEFT_SRC_FORMULA_BYTECODE_H
#define WEFT_SRC_FORMULA_BYTECODE_H

#include "src/formula/binding.h"
#include "src/formula/function.h"
#include "support/cache.h"

typedef enum opcode {
    OPCODE_CONSTANT, /* pushes constants[operand] */
    OPCODE_LOAD,     /* pushes variable `operand` */
    OPCODE_STORE,    /* pops into variable `operand`; each assignment has a variable of its own */
    OPCODE_DUPLICATE,
    OPCODE_SEQUENCE, /* packs `count` values into one, whose formula_kind is `operand` */
    OPCODE_UNPACK,   /* spreads a tuple into `count` values, the first on top */
    OPCODE_INDEX,    /* subscripts a value with the `count` values above it */
    OPCODE_UPDATE,   /* the same, setting what they select to the value beneath them all */
    OPCODE_OPERATOR, /* applies `callee` to `count` operands */
    OPCODE_CALL,     /* the same; each 4 bits of `operand` say which parameter a value is for */
    /* A loop is one of these two, a while's condition, the body, an OPCODE_CARRY for each name that
     * the body assigns to, and OPCODE_END. From here, the body is `operand` instructions on, and
     * the first OPCODE_CARRY `count`. */
    OPCODE_FOR, /* pops what it runs over, and pushes an item before each trip */
    OPCODE_WHILE,
    OPCODE_CARRY, /* the name is variable `operand` as a trip starts, and `count` as it ends */
    OPCODE_END
} opcode;

/* A body may be built several times, so the work grows as a power of this. */
enum { BYTECODE_MOST_LOOPS = 10 };

typedef struct carry {
    int32_t after;  /* the name's variable after the loop */
    bool is_read;   /* the body reads it before it assigns to it */
    bool is_nested; /* an inner loop that makes no trip would leave it as it was */
    bool is_used;   /* after the loop */
    bool is_needed; /* after the loop, or by a later trip */
} carry;

typedef struct instruction {
    uint8_t code;
    uint8_t depth;       /* of the loops around the assignment to variable `operand` */
    bool is_last_use;    /* of that variable: the statement at `depth` lets it go */
    bool ends_statement; /* of any but the last */
    int32_t position;    /* in the source */
    int32_t count;
    uint32_t operand;
    union {
        const function *callee;
        bool is_optional;    /* of an OPCODE_LOAD: the variable may have no value */
        int32_t carry_count; /* of a loop */
        carry carry;
    };
} instruction;

/* Steps over the whole of a loop. */
static inline const instruction *instruction_after(const instruction *step)
{
    const bool is_loop = step->code == OPCODE_FOR || step->code == OPCODE_WHILE;
    return step + (is_loop ? step->count + step->carry_count : 1);
}

/* Which parameter a value of an OPCODE_CALL is for. */
static inline int32_t instruction_parameter(const instruction *step, int32_t at)
{
    return (int32_t)((step->operand >> (4 * at)) % FUNCTION_MOST_PARAMETERS);
}

/* A variable that is read before it is assigned. */
typedef struct input {
    span name;
    uint32_t variable;
    bool is_optional; /* no statement is sure to read it */
    value fallback;   /* if no argument has the name */
} input;

typedef struct bytecode {
    cache_item cached;
    const char *source;
    const instruction *instructions;
    const value *constants;
    const input *inputs;
    int32_t instruction_count, input_count, variable_count;
    int32_t stack_size, storage_size;
    /* The run leaves this many values on the stack. */
    int32_t result_count;
    int32_t result_position;
    bool has_shortcut;
} bytecode;

/* Gives one reference, which cache_item_release ends. The key is the whole of `formula`. */
wf_status bytecode_compile(span formula, bytecode **compiled);

/* The same, through the cache. */
wf_status bytecode_find(const char *formula, bytecode **found);

/* `results` has room for result_count handles, which belong to the innermost scope or are the
 * caller's own. A variable's arrays are let go after the last statement that uses it. On failure
 * the first of them is an error array, and the rest are not set. */
bool bytecode_run(const bytecode *compiled, const bindings *bound, wf_array *results);

/* shortcut.c: a faster bytecode_run, for some formulas. If it gives false, it has left nothing. */
bool shortcut_suits(const bytecode *compiled);
bool shortcut_run(const bytecode *compiled, const bindings *bound, wf_array *results);

#endif
