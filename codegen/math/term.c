#include "codegen/math/term.h"

#include "codegen/math/math.h"

enum { MOST_TRIPS = 1024 };

static term in_code(term like, ir_value value)
{
    return (term){.code = like.code, .value = value};
}

term number_like(term like, double number)
{
    return in_code(like, ir_number(like.code, term_type(like), number));
}

term bits_like(term like, uint64_t bits)
{
    return in_code(like, ir_bits(like.code, term_type(like), bits));
}

term term_apply(operation which, term first, term second, term third)
{
    const term given[] = {first, second, third};
    const int arity = operation_table[which].arity;
    term like = in_code(first, 0); /* the routine's first argument */
    for (int at = which == OP_WHERE; at < arity; at++)
        like = is_plain(given[at]) ? like : given[at];
    ir_value operands[] = {NO_VALUE, NO_VALUE, NO_VALUE};
    for (int at = 0; at < arity; at++)
        operands[at] =
            (is_plain(given[at]) ? number_like(like, given[at].number) : given[at]).value;
    return in_code(like, ir_apply(like.code, which, operands[0], operands[1], operands[2]));
}

bool term_fuses(term like)
{
    return math_has_fma(like.code, term_type(like)) &&
           !(like.code->description->device.features & TARGET_PORTABLE_MATH);
}

term term_multiply_add(term first, term second, term addend)
{
    return term_fuses(first) ? term_apply(OP_FMA, first, second, addend)
                             : add(multiply(first, second), addend);
}

term named(const char *name, term x)
{
    return in_code(x, ir_name(x.code, name, x.value));
}

term converted(term x, int type)
{
    return in_code(x, ir_convert(x.code, type, x.value));
}

term bits_of(term x)
{
    return in_code(
        x, ir_simple(x.code, IR_BITCAST, (int)by_type(x, WF_U32, WF_U64), x.value, NO_VALUE));
}

term from_bits(term bits)
{
    return in_code(bits, ir_simple(bits.code, IR_BITCAST, (int)by_type(bits, WF_F32, WF_F64),
                                   bits.value, NO_VALUE));
}

term sign_bit(term x)
{
    return both(bits_of(x), by_type(x, 0x1p31, 0x1p63));
}

term flip_sign(term x, term sign)
{
    return from_bits(differ(bits_of(x), sign));
}

term at_most(term x, double limit)
{
    return choose(greater(x, limit), limit, x);
}

term at_least(term x, double limit)
{
    return choose(less(x, limit), limit, x);
}

term opposite(term condition)
{
    return differ(condition, 1);
}

term is_finite(term x)
{
    return less(magnitude(x), INFINITY);
}

term variable(const char *name, term initial)
{
    return in_code(initial, ir_variable(initial.code, name, initial.code->lanes, initial.value));
}

term value_of(term assigned)
{
    return in_code(assigned, ir_get(assigned.code, assigned.value));
}

void assign(term assigned, term value)
{
    ir_set(assigned.code, assigned.value, value.value);
}

void begin_if(term condition)
{
    ir_if(condition.code, ir_any(condition.code, condition.value));
}

void begin_rare(term condition)
{
    const ir *code = condition.code;
    begin_if(condition);
    ir_at(code, code->code.count - 1)->detail = IR_RARELY;
}

void begin_loop(term like)
{
    ir *code = like.code;
    ir_loop(code, "trip", ir_index(code, 0), ir_index(code, MOST_TRIPS), ir_index(code, 1));
}

void leave_unless(term condition)
{
    ir_simple(condition.code, IR_BREAK_UNLESS, WF_BOOL, condition.value, NO_VALUE);
}

void end_block(term like)
{
    ir_end(like.code);
}

coefficient_list coefficients_for(term like, const coefficients *of)
{
    return term_type(like) == WF_F32 ? of->narrow : of->wide;
}

/* Horner's rule over pairs of terms, which halves the chain of dependent operations. The constant
 * term comes last and alone, so that only one rounding is as large as the result's. Beside
 * the coefficients, a subnormal counts for nothing. */
term polynomial(term x, const coefficients *terms)
{
    const coefficient_list list = coefficients_for(x, terms);
    const bool could_flush = x.code->may_flush;
    x.code->may_flush = true;
    int left = list.count - 1;
    term sum = term_plain(list.values[left]);
    if (left % 2 == 0)
        sum = multiply_add(x, sum, list.values[--left]);
    for (; left > 1; left -= 2)
        sum = multiply_add(multiply(x, x), sum,
                           multiply_add(x, list.values[left - 1], list.values[left - 2]));
    sum = multiply_add(x, sum, list.values[0]);
    x.code->may_flush = could_flush;
    return sum;
}

term odd_polynomial(term x, const coefficients *terms)
{
    const term square = named("square", multiply(x, x));
    return multiply_add(multiply(x, square), polynomial(square, terms), x);
}
