/* Index expressions, as the values of a description. */
#include "src/plan/describer.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_CONSTANT = LONGEST_RUN_STRIDE, FEWEST_IN_STENCIL = 3, LONGEST_STENCIL = 16 };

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

/* What a boundary's operand adds from lane to lane; 0 if no run could depend on that. A test of
 * position has one only if its operand is a straight line. */
static int64_t stride_in_vector(const describer *out, const index_atom *atom)
{
    const index_pool *pool = &out->owner->pool;
    const form_id form = atom->operand;
    const int32_t loop = loops_vector_loop(out->owner, index_form_at(pool, form)->range.loops);
    if (loop == NO_LOOP || target_is_gpu(&out->state->device))
        return 0;
    const index_step step = index_step_along(pool, form, loop);
    const bool is_known = step.is_known && !(atom->kind == ATOM_OUTSIDE && step.has_boundary);
    return is_known && llabs(step.stride) <= LONGEST_RUN_STRIDE ? step.stride : 0;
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
    int32_t operand = describe_form(out, atom->operand, false);
    const uint64_t stride = (uint64_t)stride_in_vector(out, atom);
    const int64_t highest = index_form_at(&out->owner->pool, atom->operand)->range.high;
    /* A halo takes a roll past both ends, and two wraps cost far less than a division. */
    const bool wraps_twice = atom->kind == ATOM_MODULO && group_is_tiled(out->owner) &&
                             highest >= 2 * atom->bound && highest < 3 * atom->bound;
    if (wraps_twice)
        operand = describer_add(
            out, value_make(VALUE_WRAP, TYPE_INDEX, stride, operand,
                            describe_number(out, PARAMETER_EXTENT, 2 * atom->bound, false)));
    const bool wraps_once = wraps_twice || highest < 2 * atom->bound;
    const kernel_value_kind kind = atom->kind == ATOM_QUOTIENT  ? VALUE_QUOTIENT
                                   : atom->kind == ATOM_CLAMP   ? VALUE_CLAMP
                                   : atom->kind == ATOM_OUTSIDE ? VALUE_OUTSIDE
                                   : wraps_once                 ? VALUE_WRAP
                                                                : VALUE_MODULO;
    const bool divides = kind == VALUE_QUOTIENT || kind == VALUE_MODULO;
    const int32_t bound = describe_number(out, PARAMETER_EXTENT, atom->bound,
                                          divides && is_worth_a_class(out, atom->bound));
    return describer_add(out, value_make(kind, TYPE_INDEX, stride, operand, bound));
}

static int32_t describe_shifted(describer *out, int32_t value, int64_t shift)
{
    return shift == 0 ? value
                      : describer_add_operation(
                            out, shift < 0 ? OP_SUBTRACT : OP_ADD, TYPE_INDEX, value,
                            describe_number(out, PARAMETER_OFFSET, llabs(shift), true));
}

static known_product describe_product(describer *out, index_term term, int32_t atom, bool is_local)
{
    known_product product = {.term = term,
                             .is_constant = is_local || is_worth_a_class(out, term.coefficient)};
    for (int32_t at = 0; at < out->products.count; at++) {
        const known_product *known = &out->products.items[at];
        if (memcmp(&known->term, &term, sizeof term) == 0 &&
            known->is_constant == product.is_constant)
            return *known;
    }
    product.factor = describe_number(out, PARAMETER_STRIDE, term.coefficient, product.is_constant);
    product.value = describer_add_operation(out, OP_MULTIPLY, TYPE_INDEX, atom, product.factor);
    LIST_PUSH(out->state->scratch, out->products, product);
    return product;
}

/* The term's value, without its sign if the coefficient is -1. `shift` is added to its atom. */
static int32_t describe_term(describer *out, index_term term, int64_t shift, bool is_local)
{
    if (!out->atom_values[term.atom]) {
        const int32_t value = describe_atom(out, &out->owner->pool.atoms.items[term.atom]);
        out->atom_values[term.atom] = value + 1;
    }
    const int32_t atom = out->atom_values[term.atom] - 1;
    if (llabs(term.coefficient) == 1)
        return atom;
    const known_product product = describe_product(out, term, atom, is_local);
    return shift == 0 ? product.value
                      : describer_add_operation(out, OP_MULTIPLY, TYPE_INDEX,
                                                describe_shifted(out, atom, shift), product.factor);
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

/* Adds the terms to `sum`, which may be NO_VALUE. It goes from the outermost inwards, so that
 * lowering can hoist the partial sums. `shifts` has one for each term, or is NULL. */
static int32_t add_terms(describer *out, int32_t sum, const index_form *each, const int64_t *shifts,
                         bool is_local)
{
    for (int32_t depth = 0; depth <= out->owner->loops.count; depth++) {
        for (int32_t at = 0; at < each->term_count; at++) {
            if (term_depth(out, each->terms[at]) != depth)
                continue;
            const int32_t term =
                describe_term(out, each->terms[at], shifts ? shifts[at] : 0, is_local);
            const bool subtracts = each->terms[at].coefficient == -1;
            if (sum == NO_VALUE && subtracts)
                sum = describe_number(out, PARAMETER_OFFSET, 0, true);
            sum = sum == NO_VALUE ? term
                                  : describer_add_operation(out, subtracts ? OP_SUBTRACT : OP_ADD,
                                                            TYPE_INDEX, sum, term);
        }
    }
    return sum == NO_VALUE ? describe_number(out, PARAMETER_OFFSET, 0, true) : sum;
}

int32_t describe_form(describer *out, form_id form, bool is_local)
{
    if (out->form_values[is_local][form])
        return out->form_values[is_local][form] - 1;
    const index_form each = *index_form_at(&out->owner->pool, form);
    const bool is_constant =
        is_local || (out->owner->has_unrolled && llabs(each.constant) <= LARGEST_CONSTANT);
    /* A constant comes last, where an instruction can hold it. */
    const bool is_last = is_constant && each.term_count > 0 && each.terms[0].coefficient != -1;
    const int32_t offset = each.constant == 0 || is_last
                               ? NO_VALUE
                               : describe_number(out, PARAMETER_OFFSET, each.constant, is_constant);
    const int32_t sum = describe_shifted(out, add_terms(out, offset, &each, NULL, is_local),
                                         is_last ? each.constant : 0);
    out->form_values[is_local][form] = sum + 1;
    return sum;
}

/* Takes a distance apart into a few steps of each long term, and gives what is left in `*rest`. */
static bool find_steps(const describer *out, const index_form *each, int64_t *steps, int64_t *rest)
{
    bool is_near = true;
    for (int64_t below = INT64_MAX, longest = 0;; below = longest, longest = 0) {
        int32_t chosen = 0;
        for (int32_t at = 0; at < each->term_count; at++) {
            const int64_t stride = llabs(each->terms[at].coefficient);
            if (stride < below && stride > longest && term_depth(out, each->terms[at]) >= 0) {
                longest = stride;
                chosen = at;
            }
        }
        if (longest <= LARGEST_CONSTANT)
            return is_near && llabs(*rest) <= smaller(LONGEST_STENCIL, below / LONGEST_STENCIL);
        const int64_t stride = each->terms[chosen].coefficient;
        steps[chosen] = (*rest + (*rest < 0 ? -longest : longest) / 2) / stride;
        *rest -= steps[chosen] * stride;
        is_near &= llabs(steps[chosen]) <= LONGEST_STENCIL;
    }
}

/* How many loads of the same entry lie near this one, and the address of the first of them. */
static int32_t count_neighbours(const describer *out, const request *load, int64_t *steps,
                                int64_t *first)
{
    const group *owner = out->owner;
    const index_form *own = index_form_at(&owner->pool, load->address);
    int32_t count = 0;
    for (int32_t at = 0; at < owner->requests.count; at++) {
        const request *other = owner->requests.items[at];
        const int64_t distance = index_distance(&owner->pool, load->address, other->address);
        int64_t rest = distance;
        if (other->is_load && other->entry == load->entry && !other->producer &&
            distance != INT64_MAX && find_steps(out, own, steps, &rest) && count++ == 0)
            *first = own->constant + distance;
    }
    return count;
}

static int32_t describe_offset(describer *out, int32_t source, int64_t constant)
{
    for (int32_t at = 0; at < out->offsets.count; at++)
        if (out->offsets.items[at].entry == source && out->offsets.items[at].constant == constant)
            return out->offsets.items[at].value;
    const known_offset added = {source, describe_number(out, PARAMETER_OFFSET, constant, false),
                                constant};
    LIST_PUSH(out->state->scratch, out->offsets, added);
    return added.value;
}

int32_t describe_address(describer *out, const request *load)
{
    const index_form each = *index_form_at(&out->owner->pool, load->address);
    int64_t *steps = ARENA_NEW(out->state->scratch, int64_t, each.term_count + 1);
    int64_t first = 0, rest = each.constant;
    if (load->producer || !out->owner->is_specialised || each.term_count == 0 ||
        count_neighbours(out, load, steps, &first) < FEWEST_IN_STENCIL)
        return describe_form(out, load->address, load->producer);
    int64_t from_zero = first;
    if (find_steps(out, &each, steps, &from_zero))
        first = 0;
    rest -= first;
    find_steps(out, &each, steps, &rest);
    const int32_t offset = first == 0 ? NO_VALUE : describe_offset(out, load->entry, first);
    return describe_shifted(out, add_terms(out, offset, &each, steps, false), rest);
}
