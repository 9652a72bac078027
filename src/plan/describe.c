/* From a scheduled group to a kernel description. This is where numbers become parameters: all
 * that stays in the description is each one's class. Recursion is bounded by a group's size. */
#include "src/plan/loops.h"
#include "src/plan/traffic.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_LITERAL = 8,
    BLOCKED_STEPS = 128,

    MOST_HELD = 1,
    WORTH_HOLDING = 16
};

typedef struct known_product {
    index_term term;
    int32_t value;
} known_product;

typedef struct describer {
    const planner *state;
    group *owner;
    LIST(kernel_value) values;
    LIST(kernel_parameter) parameters;
    LIST(int64_t) bindings;
    LIST(known_product) products;
    int32_t *form_values, *atom_values; /* each a value plus one, or 0 */
    int held;
    int32_t loop_numbers[KERNEL_MAX_LOOPS];
} describer;

static int32_t add_value(describer *out, kernel_value_kind kind, int type, uint64_t detail,
                         int32_t first, int32_t second)
{
    const kernel_value value = {(uint8_t)kind, 0, (uint8_t)type, 0, {first, second, NO_VALUE},
                                detail};
    return LIST_PUSH(out->state->scratch, out->values, value);
}

static int32_t add_operation(describer *out, operation which, int type, int32_t first,
                             int32_t second)
{
    const int32_t value = add_value(out, VALUE_OPERATION, type, 0, first, second);
    out->values.items[value].operation = (uint8_t)which;
    return value;
}

static int32_t add_parameter(describer *out, parameter_kind kind, int type, int64_t binding)
{
    LIST_PUSH(out->state->scratch, out->bindings, binding);
    return LIST_PUSH(out->state->scratch, out->parameters,
                     (kernel_parameter){.kind = (uint8_t)kind, .type = (uint8_t)type});
}

static int32_t add_number(describer *out, parameter_kind kind, int64_t number, bool literal)
{
    if (literal)
        return add_value(out, VALUE_CONSTANT, TYPE_INDEX, (uint64_t)number, NO_VALUE, NO_VALUE);
    return add_value(out, VALUE_PARAMETER, TYPE_INDEX,
                     (uint64_t)add_parameter(out, kind, TYPE_INDEX, number), NO_VALUE, NO_VALUE);
}

/* A short inner extent shows as a small stride or divisor. */
static bool is_worth_a_class(const describer *out, int64_t number)
{
    return llabs(number) <= LARGEST_LITERAL && out->owner->iterations >= LARGE_ITERATIONS;
}

static int32_t form_value(describer *out, form_id form);
static int32_t request_value(describer *out, request *asked);

static int32_t describe_atom(describer *out, const index_atom *atom)
{
    if (atom->kind == ATOM_LOOP)
        return add_value(out, VALUE_LOOP, TYPE_INDEX, (uint64_t)out->loop_numbers[atom->operand],
                         NO_VALUE, NO_VALUE);
    if (atom->kind == ATOM_LOADED)
        return add_operation(out, OP_CAST, TYPE_INDEX,
                             request_value(out, out->owner->requests.items[atom->operand]),
                             NO_VALUE);
    const int32_t operand = form_value(out, atom->operand);
    const bool wraps_once =
        index_form_at(&out->owner->pool, atom->operand)->range.high < 2 * atom->bound;
    const kernel_value_kind kind = atom->kind == ATOM_QUOTIENT ? VALUE_QUOTIENT
                                   : atom->kind == ATOM_CLAMP  ? VALUE_CLAMP
                                   : wraps_once                ? VALUE_WRAP
                                                               : VALUE_MODULO;
    const bool divides = kind == VALUE_QUOTIENT || kind == VALUE_MODULO;
    const int32_t bound = add_number(out, PARAMETER_EXTENT, atom->bound,
                                     divides && is_worth_a_class(out, atom->bound));
    return add_value(out, kind, TYPE_INDEX, 0, operand, bound);
}

/* The term's value, without its sign if the coefficient is -1. */
static int32_t term_value(describer *out, index_term term)
{
    if (!out->atom_values[term.atom]) {
        const int32_t value = describe_atom(out, &out->owner->pool.atoms.items[term.atom]);
        out->atom_values[term.atom] = value + 1;
    }
    const int32_t atom = out->atom_values[term.atom] - 1;
    if (llabs(term.coefficient) == 1)
        return atom;
    for (int32_t at = 0; at < out->products.count; at++)
        if (memcmp(&out->products.items[at].term, &term, sizeof term) == 0)
            return out->products.items[at].value;
    const int32_t factor = add_number(out, PARAMETER_STRIDE, term.coefficient,
                                      is_worth_a_class(out, term.coefficient));
    const known_product product = {term, add_operation(out, OP_MULTIPLY, TYPE_INDEX, atom, factor)};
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
static int32_t form_value(describer *out, form_id form)
{
    if (out->form_values[form])
        return out->form_values[form] - 1;
    const index_form each = *index_form_at(&out->owner->pool, form);
    const bool literal =
        each.constant == 0 || (out->owner->has_unrolled && llabs(each.constant) <= LARGEST_LITERAL);
    int32_t sum =
        each.constant == 0 ? NO_VALUE : add_number(out, PARAMETER_OFFSET, each.constant, literal);
    for (int32_t depth = 0; depth <= out->owner->loops.count; depth++) {
        for (int32_t at = 0; at < each.term_count; at++) {
            if (term_depth(out, each.terms[at]) != depth)
                continue;
            const int32_t term = term_value(out, each.terms[at]);
            const bool subtracts = each.terms[at].coefficient == -1;
            if (sum == NO_VALUE && subtracts)
                sum = add_number(out, PARAMETER_OFFSET, 0, true);
            sum = sum == NO_VALUE
                      ? term
                      : add_operation(out, subtracts ? OP_SUBTRACT : OP_ADD, TYPE_INDEX, sum, term);
        }
    }
    if (sum == NO_VALUE)
        sum = add_number(out, PARAMETER_OFFSET, 0, true);
    out->form_values[form] = sum + 1;
    return sum;
}

static bool is_aligned(const describer *out, const entry *array, form_id address)
{
    const chore access = loops_access(array, address);
    for (int32_t nest = 0; nest < out->owner->nests.count; nest++)
        if (out->owner->nests.items[nest].lanes > 1 && loops_is_aligned(out->owner, nest, &access))
            return true;
    return false;
}

static int32_t buffer_parameter(describer *out, parameter_kind kind, int32_t position)
{
    for (int32_t at = 0; at < out->parameters.count; at++)
        if (out->parameters.items[at].kind == kind && out->bindings.items[at] == position)
            return at;
    return add_parameter(out, kind, out->state->entries.items[position].node.dtype, position);
}

static int32_t describe_load(describer *out, const request *asked, const entry *array)
{
    const int32_t parameter = buffer_parameter(out, PARAMETER_INPUT, asked->entry);
    const bool gpu = target_is_gpu(&out->state->device);
    const int32_t address = form_value(out, asked->address);
    const int64_t ahead = gpu ? 0 : traffic_lookahead(out->owner, array, asked->address);
    const int32_t value =
        add_value(out, VALUE_LOAD, array->node.dtype, (uint64_t)parameter, address,
                  ahead ? add_number(out, PARAMETER_AHEAD, ahead, false) : NO_VALUE);
    if (gpu && is_aligned(out, array, asked->address))
        out->values.items[value].flags = VALUE_ALIGNED;
    const int direction = out->owner->stages ? loops_reads_across(out->owner, asked->address) : 0;
    if (direction != 0)
        out->values.items[value].flags = VALUE_STAGED | (direction < 0 ? VALUE_BACKWARDS : 0);
    return value;
}

static int32_t describe_computed(describer *out, const request *asked, const record *described)
{
    int32_t result = request_value(out, asked->operands[0]);
    if (described->kind != NODE_MAP && asked->nest == 0) {
        /* A sum starts from +0, even if its terms are all -0. */
        if (described->kind == NODE_REDUCE && described->operation == OP_ADD &&
            dtype_is_float(described->dtype))
            result = add_operation(
                out, OP_ADD, described->dtype,
                add_value(out, VALUE_CONSTANT, described->dtype, 0, NO_VALUE, NO_VALUE), result);
        for (int32_t at = 1; at < asked->operand_count; at++)
            result = add_operation(out, described->operation, described->dtype, result,
                                   request_value(out, asked->operands[at]));
        return result;
    }
    kernel_value value = {asked->nest ? VALUE_REDUCE : VALUE_OPERATION,
                          described->operation,
                          described->dtype,
                          0,
                          {result, NO_VALUE, NO_VALUE},
                          (uint64_t)asked->nest};
    for (int32_t at = 1; at < asked->operand_count; at++)
        value.operands[at] = request_value(out, asked->operands[at]);
    return LIST_PUSH(out->state->scratch, out->values, value);
}

/* The one loop of a vectorised nest that runs once for each row, and is short enough to hold. */
static const group_loop *row_loop(const group *owner, int32_t nest)
{
    const group_nest *home = &owner->nests.items[nest];
    if (nest == 0 || home->parent != 0 || home->loop_count != 1 || home->lanes == 1)
        return NULL;
    const group_loop *only = loops_innermost(owner, nest);
    return only->extent <= KERNEL_HELD_ELEMENTS && only->limit == NO_FORM ? only : NULL;
}

static bool is_twin(const group *owner, const request *asked, const group_loop *own,
                    const request *other)
{
    if (other->entry != asked->entry || other->loops == 0)
        return false;
    const int32_t nest = owner->loops.items[deepest_loop(other->loops)].nest;
    const group_loop *theirs = nest == owner->store_nest ? NULL : row_loop(owner, nest);
    bool same = theirs && theirs->extent == own->extent, moves = false;
    for (int axis = 0; same && axis < WF_MAX_RANK; axis++) {
        moves |= asked->index[axis] == own->variable;
        same = asked->index[axis] == own->variable ? other->index[axis] == theirs->variable
                                                   : other->index[axis] == asked->index[axis];
    }
    return same && moves;
}

/* A costly value that the row's stores need, and that a reduction along the row computes first. */
static request *find_twin(const describer *out, const request *asked, const entry *each)
{
    const group *owner = out->owner;
    const group_loop *own = row_loop(owner, owner->store_nest);
    if (!own || target_is_gpu(&out->state->device) || out->held == MOST_HELD ||
        each->node.kind != NODE_MAP || each->cost < WORTH_HOLDING ||
        !dtype_is_float(each->node.dtype))
        return NULL;
    for (int32_t at = 0; at < owner->requests.count; at++)
        if (is_twin(owner, asked, own, owner->requests.items[at]))
            return owner->requests.items[at];
    return NULL;
}

/* False for what is only broadcast along the row. */
static bool depends_on_loop(const describer *out, int32_t value, int32_t loop)
{
    bool *depends = ARENA_NEW(out->state->scratch, bool, value + 1);
    for (int32_t at = 0; at <= value; at++) {
        const kernel_value *each = &out->values.items[at];
        depends[at] = each->kind == VALUE_LOOP && each->detail == (uint64_t)out->loop_numbers[loop];
        for (int which = 0; which < 3 && each->operands[which] != NO_VALUE; which++)
            depends[at] |= depends[each->operands[which]] && each->kind != VALUE_REDUCE;
    }
    return depends[value];
}

static int32_t describe_with_twin(describer *out, const request *asked, request *twin,
                                  const record *described)
{
    const int32_t held = request_value(out, twin);
    if (!depends_on_loop(out, held, deepest_loop(twin->loops)))
        return describe_computed(out, asked, described);
    out->held++;
    out->values.items[held].flags |= VALUE_HELD;
    return add_value(out, VALUE_RECALL, described->dtype, (uint64_t)held,
                     form_value(out, row_loop(out->owner, out->owner->store_nest)->variable),
                     NO_VALUE);
}

static int32_t request_value(describer *out, request *asked)
{
    if (asked->value != NO_VALUE)
        return asked->value;
    const entry *each = &out->state->entries.items[asked->entry];
    const int type = each->node.dtype;
    request *twin;
    if (asked->is_load)
        asked->value = describe_load(out, asked, each);
    else if (each->node.kind == NODE_CONSTANT)
        asked->value =
            add_value(out, VALUE_CONSTANT, type, (uint64_t)each->attributes[0], NO_VALUE, NO_VALUE);
    else if (each->node.kind == NODE_SCALAR)
        asked->value = add_value(out, VALUE_PARAMETER, type,
                                 (uint64_t)add_parameter(out, PARAMETER_SCALAR, type, asked->entry),
                                 NO_VALUE, NO_VALUE);
    else if (each->node.kind == NODE_INDEX)
        asked->value =
            add_operation(out, OP_CAST, type, form_value(out, asked->index[0]), NO_VALUE);
    else if ((twin = find_twin(out, asked, each)))
        asked->value = describe_with_twin(out, asked, twin, &each->node);
    else
        asked->value = describe_computed(out, asked, &each->node);
    return asked->value;
}

static void mark_aliased(describer *out, int32_t output, int32_t reused)
{
    for (int32_t at = 0; at < out->parameters.count; at++)
        if (out->parameters.items[at].kind == PARAMETER_INPUT && out->bindings.items[at] == reused)
            out->parameters.items[at].may_alias = out->parameters.items[output].may_alias = true;
}

static void describe_store(describer *out, const group_store *store)
{
    const entry *array = &out->state->entries.items[store->entry];
    const bool gpu = target_is_gpu(&out->state->device);
    const int32_t stored = request_value(out, store->value);
    const int32_t parameter = buffer_parameter(out, PARAMETER_OUTPUT, store->entry);
    const int32_t value = add_value(out, VALUE_STORE, array->node.dtype, (uint64_t)parameter,
                                    form_value(out, store->address), stored);
    if (array->node.kind == NODE_SCATTER) {
        out->values.items[value].operation = array->node.operation;
        out->values.items[value].flags = VALUE_COMBINED;
        return;
    }
    if (!gpu)
        out->values.items[value].flags = traffic_store_flags(out->owner, store, array);
    else if (is_aligned(out, array, store->address))
        out->values.items[value].flags = VALUE_ALIGNED;
    if (gpu && store->reuses != NO_ENTRY)
        mark_aliased(out, parameter, store->reuses);
}

/* Numbers loops so that each comes after those that enclose it. */
static int32_t number_loops(describer *out, kernel *header, int32_t nest, int32_t next)
{
    const group *owner = out->owner;
    const group_nest *home = &owner->nests.items[nest];
    header->nests[nest] = (kernel_nest){.parent = (uint8_t)home->parent,
                                        .first_loop = (uint8_t)next,
                                        .loop_count = (uint8_t)home->loop_count,
                                        .lanes = (uint8_t)home->lanes,
                                        .spread = home->spread,
                                        .across = home->across};
    for (int32_t at = 0; at < home->loop_count; at++)
        out->loop_numbers[home->loops[at]] = next++;
    for (int32_t child = 1; child < owner->nests.count; child++)
        if (owner->nests.items[child].parent == nest)
            next = number_loops(out, header, child, next);
    return next;
}

static void classify_nest(const describer *out, int32_t nest, kernel_nest *described)
{
    const group *owner = out->owner;
    if (described->loop_count == 0)
        return;
    const group_loop *last = loops_innermost(owner, nest);
    const group_nest *home = &owner->nests.items[nest];
    const int32_t lanes = described->lanes;
    described->even =
        lanes == 1 ||
        (owner->iterations >= LARGE_ITERATIONS &&
         last->extent % (home->spread ? last->tile : lanes) == 0 &&
         (last->limit == NO_FORM || loops_is_multiple(owner, last->limit, NO_LOOP, lanes)));
    const double sharers = described->parent == 0 ? owner->team : 1;
    described->blocked = nest != 0 && nest != owner->store_nest &&
                         loops_length(owner, nest) / lanes / sharers > BLOCKED_STEPS;
}

static kernel_loop describe_loop(describer *out, const group_loop *each)
{
    kernel_loop described = {add_number(out, PARAMETER_EXTENT, each->extent, each->is_literal),
                             NO_VALUE};
    if (each->limit != NO_FORM)
        described.extent = add_operation(out, OP_MINIMUM, TYPE_INDEX, described.extent,
                                         form_value(out, each->limit));
    if (each->tile)
        described.tile = add_number(out, PARAMETER_TILE, each->tile,
                                    target_is_gpu(&out->state->device) || out->owner->stages);
    return described;
}

/* Half of the range is left for lanes and threads that run past the end. */
static int32_t index_bits(const describer *out)
{
    const group *owner = out->owner;
    const double limit = 1 << 30;
    const double per_task = target_is_gpu(&out->state->device) ? out->state->device.block_size : 1;
    bool narrow = (double)owner->pool.magnitude < limit && (double)owner->tasks * per_task < limit;
    for (int32_t nest = 0; nest < owner->nests.count; nest++)
        narrow &= loops_length(owner, nest) < limit;
    return narrow ? 32 : 64;
}

static const kernel *pack(const describer *out, kernel *header, const kernel_loop *loops)
{
    const size_t value_bytes = (size_t)out->values.count * sizeof(kernel_value);
    const size_t loop_bytes = (size_t)header->loop_count * sizeof(kernel_loop);
    const size_t parameter_bytes = (size_t)out->parameters.count * sizeof(kernel_parameter);
    header->value_count = out->values.count;
    header->parameter_count = out->parameters.count;
    header->bytes = (uint32_t)(sizeof *header + value_bytes + loop_bytes + parameter_bytes);
    char *block = ARENA_NEW(out->state->scratch, char, header->bytes);
    const void *parts[] = {header, out->values.items, loops, out->parameters.items};
    const size_t sizes[] = {sizeof *header, value_bytes, loop_bytes, parameter_bytes};
    char *next = block;
    for (int part = 0; part < 4; part++)
        if (parts[part])
            next = mempcpy(next, parts[part], sizes[part]);
    return (const kernel *)block;
}

static bool fits_device(const kernel *description)
{
    size_t bytes = 0;
    for (int32_t at = 0; at < description->parameter_count; at++) {
        const size_t size = kernel_parameter_bytes(description, at);
        bytes = (bytes + size - 1) / size * size + size;
    }
    return description->parameter_count <= STEP_MAX_PARAMETERS &&
           bytes <= (size_t)description->device.argument_bytes;
}

bool describe_group(const planner *state, group *owner)
{
    describer out = {.state = state,
                     .owner = owner,
                     .form_values = ARENA_NEW(state->scratch, int32_t, owner->pool.forms.count),
                     .atom_values = ARENA_NEW(state->scratch, int32_t, owner->pool.atoms.count)};
    kernel header = {.nest_count = owner->nests.count,
                     .store_nest = owner->store_nest,
                     .index_bits = index_bits(&out),
                     .team = owner->team,
                     .team_step = owner->team_step,
                     .descends = owner->descends,
                     .device = state->device};
    header.loop_count = number_loops(&out, &header, 0, 0);
    for (int32_t nest = 0; nest < owner->nests.count; nest++)
        classify_nest(&out, nest, &header.nests[nest]);

    /* Stores were found from the last backwards. */
    for (int32_t at = owner->stores.count - 1; at >= 0; at--)
        request_value(&out, owner->stores.items[at].value);
    for (int32_t at = owner->stores.count - 1; at >= 0; at--)
        describe_store(&out, &owner->stores.items[at]);
    kernel_loop loops[KERNEL_MAX_LOOPS] = {{0}};
    for (int32_t loop = 0; loop < owner->loops.count; loop++)
        if (!owner->loops.items[loop].merged)
            loops[out.loop_numbers[loop]] = describe_loop(&out, &owner->loops.items[loop]);

    owner->description = pack(&out, &header, loops);
    owner->bindings = out.bindings.items;
    return fits_device(owner->description);
}
