/* The interior of a stage is where its rolls do not wrap, its pads do not clamp, and each update
 * takes its usual side. There its body has a second version, with plain indices and no choices.
 * A GPU tests each vector for the version that it needs, and a CPU each stretch of vectors. */
#include "src/plan/schedule.h"

enum { FEWEST_ITERATIONS = 2048, FEWEST_VECTORS = 8 };

#define SMALLEST_INTERIOR 0.4

/* Bounds on a sum of loop variables. */
typedef struct span {
    form_id linear;
    int64_t low, high;
} span;

typedef struct interior {
    loop_nest *nest;
    index_pool *pool;
    int32_t stage;
    uint64_t loops; /* whatever depends on none of these is computed outside the body */
    LIST(span) spans;
    form_id touches;     /* 0 where the vector misses every small update */
    form_id *simplified; /* for each atom, plus one; or 0 */
    LIST(request *) visited;
    LIST(statement) statements;
    bool gains;
} interior;

/* False unless the form is a sum of loop variables, or the quotient of one. */
static bool find_span(index_pool *pool, form_id form, int64_t low, int64_t high, span *found)
{
    const index_form each = *index_form_at(pool, form);
    const index_atom *only = index_only_atom(pool, form);
    low -= each.constant;
    high -= each.constant;
    if (only && only->kind == ATOM_QUOTIENT)
        return find_span(pool, only->operand, low * only->bound, (high + 1) * only->bound - 1,
                         found);
    for (int32_t at = 0; at < each.term_count; at++)
        if (pool->atoms.items[each.terms[at].atom].kind != ATOM_LOOP)
            return false;
    *found = (span){index_shift(pool, form, -each.constant), low, high};
    return true;
}

static double share_of(const index_pool *pool, span part)
{
    const index_range all = index_form_at(pool, part.linear)->range;
    return (double)(smaller(part.high, all.high) - larger(part.low, all.low) + 1) /
           (double)(all.high - all.low + 1);
}

static void require(interior *state, span added)
{
    state->gains |= (index_form_at(state->pool, added.linear)->range.loops & state->loops) != 0;
    for (int32_t at = 0; at < state->spans.count; at++) {
        span *known = &state->spans.items[at];
        if (known->linear == added.linear) {
            *known = (span){added.linear, larger(known->low, added.low),
                            smaller(known->high, added.high)};
            return;
        }
    }
    LIST_PUSH(state->pool->scratch, state->spans, added);
}

/* Along a short row, a large share of the vectors or warps touch an end. A test of the position
 * costs them less than the general version does, and on a GPU so does a clamp. */
static bool is_better_kept(const interior *state, const index_atom *atom, form_id operand)
{
    const group *owner = state->nest->owner;
    const group_stage *home = &owner->stages.items[state->stage];
    const int32_t loop =
        home->loops[home->loop_count - 1 - (home->schedule.layout == LANES_IN_COLUMN)];
    const bool on_gpu = target_is_gpu(state->nest->device);
    return (atom->kind == ATOM_OUTSIDE || on_gpu) &&
           owner->loops.items[loop].extent <
               (on_gpu ? SHORTEST_SPLIT_ROW : FEWEST_VECTORS * home->schedule.lanes) &&
           index_form_at(state->pool, operand)->range.loops == UINT64_C(1) << loop;
}

/* Makes the bounds a condition of the interior, if most elements are within them. */
static bool is_usually_within(interior *state, form_id form, int64_t low, int64_t high)
{
    span found;
    if (!find_span(state->pool, form, low, high, &found) ||
        share_of(state->pool, found) < USUAL_SHARE)
        return false;
    require(state, found);
    return true;
}

static form_id simplify(interior *state, form_id form);

static form_id simplify_atom(interior *state, int64_t number)
{
    index_pool *pool = state->pool;
    const index_atom atom = pool->atoms.items[number];
    if (!atom_is_derived(&atom) || atom.range.indirect)
        return index_of_atom(pool, number);
    const form_id operand = simplify(state, atom.operand);
    const bool is_kept = is_better_kept(state, &atom, operand);
    if (atom.kind == ATOM_QUOTIENT)
        return index_quotient(pool, operand, atom.bound);
    if (atom.kind == ATOM_MODULO) {
        const index_range range = index_form_at(pool, operand)->range;
        const int64_t lap = (range.low + range.high) / 2 / atom.bound * atom.bound;
        return !is_kept && is_usually_within(state, operand, lap, lap + atom.bound - 1)
                   ? index_shift(pool, operand, -lap)
                   : index_modulo(pool, operand, atom.bound);
    }
    if (!is_kept && is_usually_within(state, operand, 0, atom.bound))
        return atom.kind == ATOM_CLAMP ? operand : FORM_ZERO;
    return (atom.kind == ATOM_CLAMP ? index_clamp : index_outside)(pool, operand, atom.bound);
}

/* Recurses as deep as atoms nest. */
static form_id simplify(interior *state, form_id form)
{
    const index_form each = *index_form_at(state->pool, form);
    bool is_plain = true;
    for (int32_t at = 0; at < each.term_count; at++)
        is_plain &= !atom_is_derived(&state->pool->atoms.items[each.terms[at].atom]);
    form_id sum = is_plain ? form : index_constant(state->pool, each.constant);
    for (int32_t at = 0; !is_plain && at < each.term_count; at++) {
        form_id *known = &state->simplified[each.terms[at].atom];
        if (!*known)
            *known = simplify_atom(state, each.terms[at].atom) + 1;
        sum = index_add(state->pool, sum, each.terms[at].coefficient, *known - 1);
    }
    return sum;
}

/* What the form adds from a vector's first lane to its last. */
static int64_t across_vector(const interior *state, form_id form)
{
    const group *owner = state->nest->owner;
    const int32_t loop = loops_vector_loop(owner, index_form_at(state->pool, form)->range.loops);
    if (loop == NO_LOOP)
        return 0;
    const group_loop *along = &owner->loops.items[loop];
    const stage_schedule *schedule = &owner->stages.items[along->stage].schedule;
    const int64_t spacing = schedule->layout != LANES_INTERLEAVED ? 1
                            : along->stage != 0                   ? owner->threads.sharing
                                                : along->schedule.tile / schedule->lanes;
    return index_coefficient(state->pool, form, loop) * spacing * (schedule->lanes - 1);
}

/* The span in which the first lane lies, if all the lanes lie in `part`; or if any does. */
static span for_first_lane(const interior *state, span part, bool all)
{
    const int64_t across = across_vector(state, part.linear);
    return (span){part.linear, part.low - (all ? smaller(across, 0) : larger(across, 0)),
                  part.high - (all ? larger(across, 0) : smaller(across, 0))};
}

static form_id outside_of(index_pool *pool, span part)
{
    return index_outside(pool, index_shift(pool, part.linear, -part.low), part.high - part.low);
}

/* Makes it a condition of the interior that a guard is not 0, if it seldom is. */
static bool is_usually_outside(interior *state, form_id guard)
{
    index_pool *pool = state->pool;
    const index_form each = *index_form_at(pool, guard);
    form_id misses = FORM_ZERO;
    double share = 1;
    span side = {0};
    for (int32_t at = 0; at < each.term_count; at++) {
        const index_atom atom = pool->atoms.items[each.terms[at].atom];
        if (!find_span(pool, atom.operand, 0, atom.bound, &side))
            return false;
        share *= share_of(pool, side);
        misses = index_add(pool, misses, 1, outside_of(pool, for_first_lane(state, side, false)));
    }
    if (share > 1 - USUAL_SHARE)
        return false;
    const index_range all = index_form_at(pool, side.linear)->range;
    if (each.term_count == 1 && side.low <= all.low)
        require(state, (span){side.linear, side.high + 1, all.high});
    else if (each.term_count == 1 && side.high >= all.high)
        require(state, (span){side.linear, all.low, side.low - 1});
    else
        state->touches =
            index_add(pool, state->touches, 1,
                      index_outside(pool, index_shift(pool, misses, -1), each.term_count));
    return true;
}

static request *copy_request(const interior *state, const request *asked)
{
    request *copy = ARENA_NEW(state->pool->scratch, request, 1);
    *copy = *asked;
    return copy;
}

static request *specialise_load(interior *state, request *asked)
{
    const form_id address = simplify(state, asked->address);
    if (address == asked->address)
        return asked;
    for (int32_t at = 0; at < state->visited.count; at++) {
        request *known = state->visited.items[at]->interior;
        if (known->is_load && known->entry == asked->entry && known->address == address &&
            known->producer == asked->producer)
            return known;
    }
    request *copy = copy_request(state, asked);
    copy->address = address;
    LIST_PUSH(state->pool->scratch, state->statements, loops_statement_of(state->nest, copy));
    return copy;
}

static request *specialise(interior *state, request *asked);

static request *specialise_computed(interior *state, request *asked)
{
    const form_id guard = simplify(state, asked->guard);
    if (asked->guard != FORM_ZERO && (index_form_at(state->pool, guard)->range.low > 0 ||
                                      guard == FORM_ZERO || is_usually_outside(state, guard))) {
        state->gains = true;
        return specialise(state, asked->operands[guard != FORM_ZERO]);
    }
    request *copy = copy_request(state, asked);
    copy->guard = guard;
    copy->operands = ARENA_NEW(state->pool->scratch, request *, asked->operand_count);
    bool differs = guard != asked->guard;
    for (int32_t at = 0; at < asked->operand_count; at++) {
        copy->operands[at] = specialise(state, asked->operands[at]);
        differs |= copy->operands[at] != asked->operands[at];
    }
    return differs ? copy : asked;
}

/* Recurses as deep as a group's requests go. */
static request *specialise(interior *state, request *asked)
{
    if (!(asked->loops & state->loops) || (asked->stage != 0 && !asked->is_load))
        return asked;
    if (!asked->interior) {
        asked->interior = (asked->is_load ? specialise_load : specialise_computed)(state, asked);
        LIST_PUSH(state->pool->scratch, state->visited, asked);
    }
    return asked->interior;
}

static void specialise_store(interior *state, group_store *store)
{
    if (store->stage != state->stage || store->address == NO_FORM)
        return;
    group_store *copy = ARENA_NEW(state->pool->scratch, group_store, 1);
    *copy = *store;
    copy->value = specialise(state, store->value);
    copy->address = simplify(state, store->address);
    store->interior = copy;
    LIST_PUSH(state->pool->scratch, state->statements, loops_statement_of_store(state->nest, copy));
}

/* FORM_ZERO if too few vectors would be in the interior. */
static form_id find_edge(const interior *state)
{
    form_id edge = state->touches;
    double share = 1;
    for (int32_t at = 0; at < state->spans.count; at++) {
        const span part = for_first_lane(state, state->spans.items[at], true);
        if (part.low > part.high)
            return FORM_ZERO;
        share *= share_of(state->pool, part);
        edge = index_add(state->pool, edge, 1, outside_of(state->pool, part));
    }
    return state->gains && share >= SMALLEST_INTERIOR ? edge : FORM_ZERO;
}

/* A CPU hoists what is the same along the innermost loop, and a GPU thread has no such loop. */
static uint64_t loops_of_body(const loop_nest *nest, int32_t stage)
{
    const group *owner = nest->owner;
    const group_stage *home = &owner->stages.items[stage];
    uint64_t loops = 0;
    for (int32_t at = target_is_gpu(nest->device) ? 0 : home->loop_count - 1; at < home->loop_count;
         at++)
        loops |= UINT64_C(1) << home->loops[at];
    const group_stage *parent = &owner->stages.items[home->parent];
    if (stage != 0 && parent->schedule.lanes > 1)
        loops |= UINT64_C(1) << parent->loops[parent->loop_count - 1];
    return loops;
}

static void specialise_stage(loop_nest *nest, int32_t stage)
{
    group *owner = nest->owner;
    interior state = {.nest = nest,
                      .pool = &owner->pool,
                      .stage = stage,
                      .loops = loops_of_body(nest, stage),
                      .simplified =
                          ARENA_NEW(owner->pool.scratch, form_id, owner->pool.atoms.count)};
    for (int32_t at = 0; at < owner->stores.count; at++)
        specialise_store(&state, &owner->stores.items[at]);
    for (int32_t at = 0; at < owner->tile_stores.count; at++)
        specialise_store(&state, owner->tile_stores.items[at]);
    for (int32_t at = 0; stage != 0 && at < owner->requests.count; at++) {
        request *asked = owner->requests.items[at];
        if (asked->stage == stage)
            (asked->is_load ? asked->producer->value : asked)->interior_term =
                specialise(&state, asked->operands[0]);
    }
    owner->stages.items[stage].edge = find_edge(&state);
    for (int32_t at = 0;
         at < state.statements.count && owner->stages.items[stage].edge != FORM_ZERO; at++) {
        LIST_PUSH(owner->pool.scratch, nest->statements, state.statements.items[at]);
        if (state.statements.items[at].asked)
            LIST_PUSH(owner->pool.scratch, owner->requests, state.statements.items[at].asked);
    }
    for (int32_t at = 0; at < state.visited.count; at++)
        state.visited.items[at]->interior = NULL;
}

void interior_specialise(loop_nest *nest)
{
    const group *owner = nest->owner;
    for (int32_t stage = 0; stage < owner->stages.count &&
                            (owner->is_specialised || owner->iterations >= FEWEST_ITERATIONS);
         stage++) {
        bool is_innermost = owner->stages.items[stage].loop_count > 0 && !nest->scatters &&
                            !owner->stages.items[stage].scans;
        for (int32_t child = 1; child < owner->stages.count; child++)
            is_innermost &= owner->stages.items[child].parent != stage ||
                            owner->stages.items[child].schedule.level == AT_TILE ||
                            owner->stages.items[child].schedule.level == AT_TILE_TRANSPOSED;
        if (is_innermost)
            specialise_stage(nest, stage);
    }
}
