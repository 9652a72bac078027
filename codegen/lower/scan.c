/* One step of a scan covers a vector, and on a GPU the vectors of all the threads that share the
 * loop. It scans across the lanes, then across the threads, and adds what came before the step. */
#include "codegen/lower/scan.h"

typedef struct prefixes {
    ir_value own;   /* for each element; NO_VALUE for one that has nothing before it */
    ir_value total; /* of them all */
} prefixes;

static ir_value join(ir *code, operation which, ir_value earlier, ir_value later)
{
    return later == NO_VALUE ? earlier : expand_pair(code, which, earlier, later);
}

static ir_value slide(ir *code, operation which, ir_value moved, int lanes, int by)
{
    const int type = ir_type(code, moved);
    return ir_add(code, (ir_instruction){
                            .opcode = IR_SLIDE,
                            .type = (uint8_t)type,
                            .lanes = (uint8_t)lanes,
                            .operands = {moved, accumulate_identity(code, which, type), NO_VALUE},
                            .detail = (uint64_t)by});
}

static prefixes across_lanes(ir *code, const kernel_value *scan, int lanes, ir_value terms)
{
    const bool is_exclusive = scan->detail;
    if (lanes == 1)
        return (prefixes){is_exclusive ? NO_VALUE : terms, terms};
    for (int by = 1; by < lanes; by *= 2)
        terms = join(code, scan->operation, slide(code, scan->operation, terms, lanes, by), terms);
    return (prefixes){is_exclusive ? slide(code, scan->operation, terms, lanes, 1) : terms,
                      ir_extract(code, terms, lanes - 1, 1)};
}

/* At each level, two groups of threads swap their totals, and the later group takes the earlier's
 * into its prefix. */
static prefixes across_threads(lowering *state, operation which, prefixes own)
{
    ir *code = state->code;
    const int lanes = ir_at(code, own.total)->lanes;
    const ir_value earlier = ir_variable(
        code, "earlier", lanes, accumulate_identity(code, which, ir_type(code, own.total)));
    const ir_value total = ir_variable(code, "in_step", lanes, own.total);
    const ir_value distance = accumulate_begin_levels(state);
    const ir_value theirs = accumulate_shuffle(code, ir_get(code, total), distance);
    const ir_value bit =
        ir_binary(code, OP_BITWISE_AND, ir_builtin_value(code, IR_THREAD, "thread"), distance);
    const ir_value so_far = ir_get(code, earlier);
    ir_set(code, earlier,
           ir_select(code, ir_with_number(code, OP_NOT_EQUAL, bit, 0),
                     join(code, which, theirs, so_far), so_far));
    ir_set(code, total, join(code, which, theirs, ir_get(code, total)));
    ir_end(code);
    return (prefixes){join(code, which, ir_get(code, earlier), own.own), ir_get(code, total)};
}

ir_value scan_step(lowering *state, const carried_state *carried, int32_t value)
{
    ir *code = state->code;
    const kernel_value *scan = lowering_value(state, value);
    const accumulator *carry = carried->accumulators.items;
    while (carry->value != value)
        carry++;
    prefixes step = across_lanes(code, scan, state->description->stages[scan->stage].schedule.lanes,
                                 state->here.values[scan->operands[0]]);
    if (stage_sharing(state->description, scan->stage) > 1)
        step = across_threads(state, scan->operation, step);

    /* A copy, since a variable must not be read after it is set. */
    const ir_value running = ir_get(code, carry->running);
    const ir_value before =
        ir_get(code, ir_variable(code, "before", ir_at(code, running)->lanes, running));
    ir_set(code, carry->running, join(code, scan->operation, before, step.total));
    const ir_value in_block = join(code, scan->operation, before, step.own);
    return carry->total == NO_VALUE ? in_block
                                    : ir_binary(code, OP_ADD, ir_get(code, carry->total), in_block);
}
