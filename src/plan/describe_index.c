/* Index expressions, as the values of a description. */
#include "src/plan/describer.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_CONSTANT = LONGEST_RUN_STRIDE };

describer describer_begin(const planner *state, group *owner)
{
    const index_pool *pool = &owner->pool;
    return (describer){.state = state,
                       .owner = owner,
                       .form_values = {ARENA_NEW(state->scratch, int32_t, pool->forms.count),
                                       ARENA_NEW(state->scratch, int32_t, pool->forms.count)},
                       .atom_values = ARENA_NEW(state->scratch, int32_t, pool->atoms.count)};
}

int32_t describer_add(describer *out, kernel_value value)
{
    return LIST_PUSH(out->state->scratch, out->values, value);
}

int32_t describer_add_operation(describer *out, operation which, int type, int32_t first,
                                int32_t second)
{
    kernel_value value = value_make(VALUE_OPERATION, type, 0, first, second);
    value.operation = (uint8_t)which;
    return describer_add(out, value);
}

uint64_t describer_add_parameter(describer *out, parameter_kind kind, int type, int64_t binding)
{
    LIST_PUSH(out->state->scratch, out->bindings, binding);
    return (uint64_t)LIST_PUSH(out->state->scratch, out->parameters,
                               (kernel_parameter){.kind = (uint8_t)kind, .type = (uint8_t)type});
}

int32_t describe_number(describer *out, parameter_kind kind, int64_t number, bool is_constant)
{
    const uint64_t detail =
        is_constant ? (uint64_t)number : describer_add_parameter(out, kind, TYPE_INDEX, number);
    return describer_add(out, value_make(is_constant ? VALUE_CONSTANT : VALUE_PARAMETER, TYPE_INDEX,
                                         detail, NO_VALUE, NO_VALUE));
}

/* A short inner extent shows as a small stride or divisor. */
static bool is_worth_a_class(const describer *out, int64_t number)
{
    return llabs(number) <= LARGEST_CONSTANT && out->owner->is_specialised;
}

/* What an operand of a boundary adds from lane to lane; 0 if no run could depend on that. */
static int64_t stride_in_vector(const describer *out, form_id form)
{
    const index_pool *pool = &out->owner->pool;
    const int32_t loop = loops_vector_loop(out->owner, index_form_at(pool, form)->range.loops);
    if (loop == NO_LOOP || target_is_gpu(&out->state->device))
        return 0;
    const index_step step = index_step_along(pool, form, loop);
    return step.is_known && llabs(step.stride) <= LONGEST_RUN_STRIDE ? step.stride : 0;
}

static int32_t describe_atom(describer *out, const index_atom *atom)
{
    if (atom->kind == ATOM_LOOP || atom->kind == ATOM_TILE_OFFSET)
        return describer_add(
            out, value_make(atom->kind == ATOM_LOOP ? VALUE_LOOP : VALUE_TILE_OFFSET, TYPE_INDEX,
                            (uint64_t)out->loop_numbers[atom->operand], NO_VALUE, NO_VALUE));
    if (atom->kind == ATOM_LOADED)
        return describer_add_operation(
            out, OP_CAST, TYPE_INDEX,
            describe_request(out, out->owner->requests.items[atom->operand]), NO_VALUE);
    const int32_t operand = describe_form(out, atom->operand, false);
    const bool wraps_once =
        index_form_at(&out->owner->pool, atom->operand)->range.high < 2 * atom->bound;
    const kernel_value_kind kind = atom->kind == ATOM_QUOTIENT  ? VALUE_QUOTIENT
                                   : atom->kind == ATOM_CLAMP   ? VALUE_CLAMP
                                   : atom->kind == ATOM_OUTSIDE ? VALUE_OUTSIDE
                                   : wraps_once                 ? VALUE_WRAP
                                                                : VALUE_MODULO;
    const bool divides = kind == VALUE_QUOTIENT || kind == VALUE_MODULO;
    const int32_t bound = describe_number(out, PARAMETER_EXTENT, atom->bound,
                                          divides && is_worth_a_class(out, atom->bound));
    return describer_add(out, value_make(kind, TYPE_INDEX,
                                         (uint64_t)stride_in_vector(out, atom->operand), operand,
                                         bound));
}

/* The term's value, without its sign if the coefficient is -1. */
static int32_t describe_term(describer *out, index_term term, bool is_local)
{
    if (!out->atom_values[term.atom]) {
        const int32_t value = describe_atom(out, &out->owner->pool.atoms.items[term.atom]);
        out->atom_values[term.atom] = value + 1;
    }
    const int32_t atom = out->atom_values[term.atom] - 1;
    if (llabs(term.coefficient) == 1)
        return atom;
    known_product product = {.term = term,
                             .is_constant = is_local || is_worth_a_class(out, term.coefficient)};
    for (int32_t at = 0; at < out->products.count; at++) {
        const known_product *known = &out->products.items[at];
        if (memcmp(&known->term, &term, sizeof term) == 0 &&
            known->is_constant == product.is_constant)
            return known->value;
    }
    const int32_t factor =
        describe_number(out, PARAMETER_STRIDE, term.coefficient, product.is_constant);
    product.value = describer_add_operation(out, OP_MULTIPLY, TYPE_INDEX, atom, factor);
    LIST_PUSH(out->state->scratch, out->products, product);
    return product.value;
}

/* The innermost loop that a term depends on; -1 for the variable of a loop that was merged. */
static int32_t term_depth(const describer *out, index_term term)
{
    const index_atom *atom = &out->owner->pool.atoms.items[term.atom];
    const uint64_t loops = atom->range.loops;
    int32_t depth = atom->kind == ATOM_LOOP ? -1 : 0;
    for (int32_t loop = 0; loop < out->owner->loops.count; loop++)
        if (((loops >> loop) & 1) && !out->owner->loops.items[loop].merged &&
            out->loop_numbers[loop] > depth)
            depth = out->loop_numbers[loop];
    return depth;
}

/* Sums from the outermost term inwards, so that lowering can hoist the partial sums. */
int32_t describe_form(describer *out, form_id form, bool is_local)
{
    if (out->form_values[is_local][form])
        return out->form_values[is_local][form] - 1;
    const index_form each = *index_form_at(&out->owner->pool, form);
    const bool is_constant =
        is_local || (out->owner->has_unrolled && llabs(each.constant) <= LARGEST_CONSTANT);
    int32_t sum = each.constant == 0
                      ? NO_VALUE
                      : describe_number(out, PARAMETER_OFFSET, each.constant, is_constant);
    for (int32_t depth = 0; depth <= out->owner->loops.count; depth++) {
        for (int32_t at = 0; at < each.term_count; at++) {
            if (term_depth(out, each.terms[at]) != depth)
                continue;
            const int32_t term = describe_term(out, each.terms[at], is_local);
            const bool subtracts = each.terms[at].coefficient == -1;
            if (sum == NO_VALUE && subtracts)
                sum = describe_number(out, PARAMETER_OFFSET, 0, true);
            sum = sum == NO_VALUE ? term
                                  : describer_add_operation(out, subtracts ? OP_SUBTRACT : OP_ADD,
                                                            TYPE_INDEX, sum, term);
        }
    }
    if (sum == NO_VALUE)
        sum = describe_number(out, PARAMETER_OFFSET, 0, true);
    out->form_values[is_local][form] = sum + 1;
    return sum;
}
