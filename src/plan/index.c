#include "src/plan/index.h"

#include "codegen/schedule.h"

#include <stdlib.h>
#include <string.h>

static const index_atom *atom_at(const index_pool *pool, int64_t atom)
{
    return &pool->atoms.items[atom];
}

static form_id share_form(index_pool *pool, int64_t constant, const index_term *terms,
                          int32_t count)
{
    for (form_id known = pool->forms.count - 1; known >= 0; known--) {
        const index_form *other = index_form_at(pool, known);
        if (other->constant == constant && other->term_count == count &&
            (count == 0 || memcmp(other->terms, terms, (size_t)count * sizeof *terms) == 0))
            return known;
    }
    index_form fresh = {constant, count, terms, {constant, constant, 0, false}};
    int64_t magnitude = llabs(constant);
    for (int32_t at = 0; at < count; at++) {
        const index_range range = atom_at(pool, terms[at].atom)->range;
        const int64_t factor = terms[at].coefficient;
        fresh.range.low += factor * (factor > 0 ? range.low : range.high);
        fresh.range.high += factor * (factor > 0 ? range.high : range.low);
        fresh.range.loops |= range.loops;
        fresh.range.indirect |= range.indirect;
        magnitude += llabs(factor) * (range.high > 0 ? range.high : 1);
    }
    if (magnitude > pool->magnitude)
        pool->magnitude = magnitude;
    return LIST_PUSH(pool->scratch, pool->forms, fresh);
}

static int32_t find_atom(const index_pool *pool, atom_kind kind, int32_t operand, int64_t bound)
{
    for (int32_t known = 0; known < pool->atoms.count; known++) {
        const index_atom *other = atom_at(pool, known);
        if (other->kind == kind && other->operand == operand && other->bound == bound)
            return known;
    }
    return -1;
}

static form_id single_term(index_pool *pool, index_term term)
{
    index_term *terms = ARENA_NEW(pool->scratch, index_term, 1);
    terms[0] = term;
    return share_form(pool, 0, terms, 1);
}

static form_id form_of_atom(index_pool *pool, index_atom wanted)
{
    int32_t atom = find_atom(pool, wanted.kind, wanted.operand, wanted.bound);
    if (atom < 0)
        atom = LIST_PUSH(pool->scratch, pool->atoms, wanted);
    return single_term(pool, (index_term){atom, 1});
}

void index_pool_init(index_pool *pool, arena *scratch)
{
    *pool = (index_pool){.scratch = scratch};
    index_constant(pool, 0);
}

form_id index_constant(index_pool *pool, int64_t value)
{
    return share_form(pool, value, NULL, 0);
}

form_id index_loop(index_pool *pool, int32_t loop, int64_t extent)
{
    return form_of_atom(
        pool, (index_atom){ATOM_LOOP, loop, 0, {0, extent - 1, UINT64_C(1) << loop, false}});
}

form_id index_tile_offset(index_pool *pool, int32_t loop, int64_t tile)
{
    return form_of_atom(
        pool, (index_atom){ATOM_TILE_OFFSET, loop, 0, {0, tile - 1, UINT64_C(1) << loop, false}});
}

form_id index_loaded(index_pool *pool, int32_t request, uint64_t loops, int64_t extent)
{
    return form_of_atom(pool,
                        (index_atom){ATOM_LOADED, request, extent, {0, extent - 1, loops, true}});
}

/* An atom of a form, which depends on all that the form does. */
static form_id derived(index_pool *pool, atom_kind kind, form_id form, int64_t bound,
                       int64_t highest)
{
    index_range range = index_form_at(pool, form)->range;
    range.low = 0;
    range.high = highest;
    return form_of_atom(pool, (index_atom){kind, form, bound, range});
}

static form_id merge(index_pool *pool, form_id base, int64_t factor, form_id added)
{
    const index_form left = *index_form_at(pool, base), right = *index_form_at(pool, added);
    index_term *terms = ARENA_NEW(pool->scratch, index_term, left.term_count + right.term_count);
    int32_t count = 0;
    for (int32_t on_left = 0, on_right = 0;
         on_left < left.term_count || on_right < right.term_count;) {
        const int64_t left_atom = on_left < left.term_count ? left.terms[on_left].atom : INT64_MAX;
        const int64_t right_atom =
            on_right < right.term_count ? right.terms[on_right].atom : INT64_MAX;
        index_term term = {left_atom < right_atom ? left_atom : right_atom, 0};
        if (left_atom == term.atom)
            term.coefficient += left.terms[on_left++].coefficient;
        if (right_atom == term.atom)
            term.coefficient += factor * right.terms[on_right++].coefficient;
        if (term.coefficient != 0)
            terms[count++] = term;
    }
    return share_form(pool, left.constant + factor * right.constant, terms, count);
}

static int64_t coefficient_of(const index_form *form, int64_t atom)
{
    for (int32_t at = 0; at < form->term_count; at++)
        if (form->terms[at].atom == atom)
            return form->terms[at].coefficient;
    return 0;
}

/* Rewrites one `n * (x / n) + x % n` as `x`; NO_FORM if there is none. */
static form_id rejoin(index_pool *pool, form_id sum)
{
    const index_form form = *index_form_at(pool, sum);
    for (int32_t at = 0; at < form.term_count; at++) {
        const index_term rest = form.terms[at];
        const index_atom atom = *atom_at(pool, rest.atom);
        if (atom.kind != ATOM_MODULO)
            continue;
        index_term whole = {find_atom(pool, ATOM_QUOTIENT, atom.operand, atom.bound), 0};
        whole.coefficient = coefficient_of(&form, whole.atom);
        if (whole.coefficient % atom.bound != 0 ||
            whole.coefficient / atom.bound != rest.coefficient)
            continue;
        sum = merge(pool, sum, -1, single_term(pool, rest));
        sum = merge(pool, sum, -1, single_term(pool, whole));
        return merge(pool, sum, rest.coefficient, atom.operand);
    }
    return NO_FORM;
}

form_id index_add(index_pool *pool, form_id base, int64_t factor, form_id added)
{
    if (added == FORM_ZERO)
        return base;
    form_id sum = merge(pool, base, factor, added);
    for (form_id simpler; (simpler = rejoin(pool, sum)) != NO_FORM;)
        sum = simpler;
    return sum;
}

/* dividend = divisor * whole + rest, where the lowest value of rest is in [0, divisor). */
typedef struct division {
    form_id whole, rest;
    index_range range; /* of rest */
} division;

static bool is_separable(const index_pool *pool, index_term term, int64_t divisor)
{
    return term.coefficient % divisor == 0 &&
           !(atom_at(pool, term.atom)->range.loops & pool->merged_loops);
}

static division divide(index_pool *pool, form_id dividend, int64_t divisor)
{
    const index_form form = *index_form_at(pool, dividend);
    index_term *terms = ARENA_NEW(pool->scratch, index_term, form.term_count);
    int32_t count = 0;
    for (int32_t at = 0; at < form.term_count; at++)
        if (is_separable(pool, form.terms[at], divisor))
            terms[count++] =
                (index_term){form.terms[at].atom, form.terms[at].coefficient / divisor};
    const form_id rest = merge(pool, dividend, -divisor, share_form(pool, 0, terms, count));
    const int64_t low = index_form_at(pool, rest)->range.low;
    division result = {.whole =
                           share_form(pool, low / divisor - (low % divisor < 0), terms, count)};
    result.rest = merge(pool, dividend, -divisor, result.whole);
    result.range = index_form_at(pool, result.rest)->range;
    return result;
}

form_id index_quotient(index_pool *pool, form_id dividend, int64_t divisor)
{
    const division parts = divide(pool, dividend, divisor);
    if (parts.range.high < divisor)
        return parts.whole;
    return merge(pool, parts.whole, 1,
                 derived(pool, ATOM_QUOTIENT, parts.rest, divisor, parts.range.high / divisor));
}

/* (x % n + y) % n is (x + y) % n, so that a roll of a roll is one roll. */
static form_id drop_inner_modulo(index_pool *pool, form_id dividend, int64_t divisor)
{
    const index_form form = *index_form_at(pool, dividend);
    for (int32_t at = 0; at < form.term_count; at++) {
        const index_atom atom = *atom_at(pool, form.terms[at].atom);
        if (atom.kind == ATOM_MODULO && atom.bound == divisor && form.terms[at].coefficient == 1)
            return merge(pool, merge(pool, dividend, -1, single_term(pool, form.terms[at])), 1,
                         atom.operand);
    }
    return dividend;
}

/* (k * (n + 1) + i) % n is (k + i) % n, which is how a sliding window reads its array. */
static form_id drop_whole_laps(index_pool *pool, form_id dividend, int64_t divisor)
{
    const index_form form = *index_form_at(pool, dividend);
    for (int32_t at = 0; at < form.term_count; at++) {
        const index_term laps = {form.terms[at].atom, form.terms[at].coefficient / (divisor + 1)};
        if (is_separable(pool, form.terms[at], divisor + 1))
            dividend = merge(pool, dividend, -divisor, single_term(pool, laps));
    }
    return dividend;
}

form_id index_modulo(index_pool *pool, form_id dividend, int64_t divisor)
{
    division parts = divide(pool, dividend, divisor);
    if (parts.range.high >= divisor) {
        const division reduced = divide(pool, drop_whole_laps(pool, parts.rest, divisor), divisor);
        parts = reduced.range.high < divisor ? reduced : parts;
    }
    if (parts.range.high >= divisor)
        parts = divide(pool, drop_inner_modulo(pool, parts.rest, divisor), divisor);
    if (parts.range.high < divisor)
        return parts.rest;
    return derived(pool, ATOM_MODULO, parts.rest, divisor, divisor - 1);
}

form_id index_clamp(index_pool *pool, form_id form, int64_t highest)
{
    const index_range range = index_form_at(pool, form)->range;
    if (range.low >= 0 && range.high <= highest)
        return form;
    if (range.high <= 0 || range.low >= highest || highest == 0)
        return index_constant(pool, range.high <= 0 ? 0 : highest);
    return derived(pool, ATOM_CLAMP, form, highest, highest);
}

form_id index_outside(index_pool *pool, form_id form, int64_t highest)
{
    const index_range range = index_form_at(pool, form)->range;
    if (range.low >= 0 && range.high <= highest)
        return FORM_ZERO;
    if (range.high < 0 || range.low > highest)
        return index_constant(pool, 1);
    return derived(pool, ATOM_OUTSIDE, form, highest, 1);
}

form_id index_shift(index_pool *pool, form_id form, int64_t by)
{
    const index_form each = *index_form_at(pool, form);
    return share_form(pool, each.constant + by, each.terms, each.term_count);
}

int64_t index_distance(const index_pool *pool, form_id from, form_id to)
{
    const index_form *first = index_form_at(pool, from), *second = index_form_at(pool, to);
    const size_t bytes = (size_t)first->term_count * sizeof *first->terms;
    return first->term_count == second->term_count &&
                   (bytes == 0 || memcmp(first->terms, second->terms, bytes) == 0)
               ? second->constant - first->constant
               : INT64_MAX;
}

const index_atom *index_only_atom(const index_pool *pool, form_id form)
{
    const index_form *each = index_form_at(pool, form);
    return each->term_count == 1 && each->terms[0].coefficient == 1
               ? atom_at(pool, each->terms[0].atom)
               : NULL;
}

form_id index_of_atom(index_pool *pool, int64_t atom)
{
    return single_term(pool, (index_term){atom, 1});
}

form_id index_flatten(index_pool *pool, int rank, const int64_t *extents, const form_id *along)
{
    form_id flat = FORM_ZERO;
    for (int axis = 0; axis < rank; axis++)
        flat = index_add(pool, along[axis], extents[axis], flat);
    return flat;
}

void index_unflatten(index_pool *pool, form_id flat, int rank, const int64_t *extents,
                     form_id *along)
{
    int outermost = 0;
    for (; outermost < rank && extents[outermost] == 1; outermost++)
        along[outermost] = FORM_ZERO;
    for (int axis = rank - 1; axis > outermost; axis--) {
        along[axis] = index_modulo(pool, flat, extents[axis]);
        flat = index_quotient(pool, flat, extents[axis]);
    }
    if (outermost < rank)
        along[outermost] = flat;
}

int64_t index_coefficient(const index_pool *pool, form_id form, int32_t loop)
{
    return coefficient_of(index_form_at(pool, form), find_atom(pool, ATOM_LOOP, loop, 0));
}

static index_step step_of_atom(const index_pool *pool, const index_atom *atom, int32_t loop)
{
    if (!atom_is_derived(atom))
        return (index_step){.stride = 1, .is_known = atom->kind != ATOM_LOADED};
    const index_step inner = index_step_along(pool, atom->operand, loop);
    /* A vector whose lanes are further apart than a run's would cross a boundary too often. */
    return (index_step){atom->kind == ATOM_QUOTIENT ? 0 : inner.stride,
                        inner.is_known && llabs(inner.stride) <= LONGEST_RUN_STRIDE, true};
}

/* Recurses as deep as atoms nest, which the size of a pool bounds. */
index_step index_step_along(const index_pool *pool, form_id form, int32_t loop)
{
    const index_form *each = index_form_at(pool, form);
    index_step total = {.is_known = true};
    for (int32_t at = 0; total.is_known && at < each->term_count; at++) {
        const index_atom *atom = atom_at(pool, each->terms[at].atom);
        if (!((atom->range.loops >> loop) & 1))
            continue;
        const index_step step = step_of_atom(pool, atom, loop);
        total.is_known = step.is_known;
        total.stride += step.is_known ? step.stride * each->terms[at].coefficient : 0;
        total.has_boundary |= step.has_boundary;
    }
    return total;
}

slope index_slope(const index_pool *pool, form_id form, int32_t loop)
{
    const index_step step = index_step_along(pool, form, loop);
    if (!step.is_known || llabs(step.stride) > 1)
        return SLOPE_SCATTERED;
    if (step.has_boundary || step.stride < 0)
        return SLOPE_MOSTLY_UNIT;
    return step.stride == 0 ? SLOPE_UNIFORM : SLOPE_UNIT;
}

int64_t index_stride(const index_pool *pool, form_id form, int32_t loop)
{
    const index_step step = index_step_along(pool, form, loop);
    return step.is_known && !step.has_boundary ? step.stride : 0;
}
