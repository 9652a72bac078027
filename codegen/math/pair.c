/* Knuth's and Dekker's error-free sums and products, and arithmetic on them. */
#include "codegen/math/pair.h"

pair pair_of(term x)
{
    return (pair){x, number_like(x, 0)};
}

pair pair_constant(term like, const coefficients *parts)
{
    return (pair){number_like(like, coefficient(like, parts, 0)),
                  number_like(like, coefficient(like, parts, 1))};
}

pair pair_negate(pair x)
{
    return (pair){negate(x.high), negate(x.low)};
}

pair pair_choose(term condition, pair if_true, pair if_false)
{
    return (pair){choose(condition, if_true.high, if_false.high),
                  choose(condition, if_true.low, if_false.low)};
}

pair pair_scale(pair x, term factor)
{
    return (pair){multiply(x.high, factor), multiply(x.low, factor)};
}

pair exact_sum(term first, term second)
{
    const term sum = add(first, second), taken = subtract(sum, first);
    return (pair){sum, add(subtract(first, subtract(sum, taken)), subtract(second, taken))};
}

pair ordered_sum(term larger, term smaller)
{
    const term sum = add(larger, smaller);
    return (pair){sum, subtract(smaller, subtract(sum, larger))};
}

/* Masking the low bits cannot overflow, as Veltkamp's multiplication can. */
static pair halves(term x)
{
    const term bits = bits_of(x);
    const term high = from_bits(
        both(bits, bits_like(bits, term_type(x) == WF_F32 ? 0xFFFFF000 : UINT64_MAX << 27)));
    return (pair){high, subtract(x, high)};
}

pair exact_product(term first, term second)
{
    const term product = multiply(first, second);
    if (term_fuses(product))
        return (pair){product, multiply_add(first, second, negate(product))};
    const pair a = halves(first), b = halves(second);
    term error = subtract(multiply(a.high, b.high), product);
    error = multiply_add(a.low, b.high, multiply_add(a.high, b.low, error));
    return (pair){product, multiply_add(a.low, b.low, error)};
}

term cancel_product(term addend, term first, term second)
{
    if (term_fuses(addend))
        return multiply_add(first, second, addend);
    const pair product = exact_product(first, second);
    return add(add(addend, product.high), product.low);
}

pair pair_add(pair first, pair second)
{
    const pair sum = exact_sum(first.high, second.high);
    return exact_sum(sum.high, add(sum.low, add(first.low, second.low)));
}

pair pair_multiply(pair first, pair second)
{
    const pair product = exact_product(first.high, second.high);
    return (pair){product.high, multiply_add(first.high, second.low,
                                             multiply_add(first.low, second.high, product.low))};
}

pair pair_divide(pair dividend, pair divisor)
{
    const term quotient = divide(dividend.high, divisor.high), taken = negate(quotient);
    const term rest = add(cancel_product(dividend.high, taken, divisor.high),
                          multiply_add(taken, divisor.low, dividend.low));
    return (pair){quotient, divide(rest, divisor.high)};
}

pair pair_square_root(pair x)
{
    const term root = square_root(x.high);
    const term rest = add(cancel_product(x.high, negate(root), root), x.low);
    return (pair){root, divide(rest, add(root, root))};
}

pair pair_variable(pair initial)
{
    const term high = variable("upper", initial.high);
    return (pair){high, variable("lower", initial.low)};
}

pair pair_value_of(pair assigned)
{
    return (pair){value_of(assigned.high), value_of(assigned.low)};
}

void pair_assign(pair assigned, pair value)
{
    assign(assigned.high, value.high);
    assign(assigned.low, value.low);
}
