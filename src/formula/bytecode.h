/* A parsed formula: postfix instructions for a stack machine. It has no branch and no loop, so the
 * memory that a run needs is known beforehand. It is immutable, and shared by threads. */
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
    OPCODE_CALL      /* the same; each 4 bits of `operand` say which parameter a value is for */
} opcode;

typedef struct instruction {
    uint8_t code;
    bool is_last_use;    /* of a variable that was assigned */
    bool ends_statement; /* of any but the last */
    int32_t position;    /* in the source */
    int32_t count;
    uint32_t operand;
    const function *callee;
} instruction;

/* Which parameter a value of an OPCODE_CALL is for. */
static inline int32_t instruction_parameter(const instruction *step, int32_t at)
{
    return (int32_t)((step->operand >> (4 * at)) % FUNCTION_MOST_PARAMETERS);
}

/* A variable that is read before it is assigned. */
typedef struct input {
    span name;
    uint32_t variable;
    value fallback; /* if no argument has the name */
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

/* `results` has room for result_count handles, which belong to the innermost scope or are the
 * caller's own. A variable's arrays are let go after the last statement that uses it. On failure
 * the first of them is an error array, and the rest are not set. */
bool bytecode_run(const bytecode *compiled, const bindings *bound, wf_array *results);

/* shortcut.c: a faster bytecode_run, for some formulas. If it gives false, it has left nothing. */
bool shortcut_suits(const bytecode *compiled);
bool shortcut_run(const bytecode *compiled, const bindings *bound, wf_array *results);

#endif
