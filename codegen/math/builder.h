/* Writes lane-wise arithmetic as LLVM IR, so that an algorithm reads the same for any lane count.
 * Each call appends one instruction: sequence the calls, for the text to be repeatable. */
#ifndef WEFT_CODEGEN_MATH_BUILDER_H
#define WEFT_CODEGEN_MATH_BUILDER_H

#include "support/text.h"

typedef enum lane_type { LANE_BOOL, LANE_I32, LANE_I64, LANE_F32, LANE_F64 } lane_type;

typedef struct builder {
    text *out;
    int lanes; /* 1 is a scalar */
    int values;
} builder;

/* The value %v<number>, or a constant in every lane. */
typedef struct term {
    lane_type type;
    bool is_constant;
    int number;
    double constant;
} term;

/* A constant of `like`'s type; for an integer type, a whole number. */
term term_constant(term like, double value);

/* "fadd", "shl" and so on; "fcmp olt" and the like give LANE_BOOL. */
term term_binary(builder *code, const char *instruction, term left, term right);
term term_with(builder *code, const char *instruction, term left, double right);
term term_cast(builder *code, const char *instruction, term value, lane_type type);
term term_select(builder *code, term condition, term chosen, term otherwise);

/* Rounds once, on a CPU with TARGET_FMA. The module needs term_declare_fma for these lanes. */
term term_fma(builder *code, term left, term right, term addend);
void term_declare_fma(builder *code);

/* Opens a function whose float32 arguments become `arguments`, and closes it. */
void term_begin_function(builder *code, const char *symbol, int arity, term *arguments);
void term_return(builder *code, term result);

/* `usual`, but in the lanes that are `rare`, what `symbol` gives for the function's arguments.
 * That is called only if there is such a lane. Once in a function at most. */
term term_unless(builder *code, term usual, term rare, const char *symbol, int arity);

#endif
