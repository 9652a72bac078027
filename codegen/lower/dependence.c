#include "codegen/lower/dependence.h"

static uint64_t loop_bit(int32_t loop)
{
    return loop < 0 ? 0 : UINT64_C(1) << loop;
}

/* A result leaves its stage's loops, and belongs where the schedule puts that stage. */
static uint64_t loops_outside(const kernel *description, const dependence *known, int32_t number,
                              uint64_t loops)
{
    const kernel_stage *stage = &description->stages[number];
    const kernel_stage *parent = &description->stages[stage->parent];
    const uint64_t last = parent->loop_count > 0 ? loop_bit(stage_last_loop(parent)) : 0;
    for (int32_t loop = stage->first_loop; loop <= stage_last_loop(stage); loop++)
        loops = (loops | known[kernel_loops(description)[loop].extent].loops) & ~loop_bit(loop);
    if (stage->schedule.level == AT_ELEMENT)
        return loops | last;
    if (stage->schedule.level == AT_TILE)
        return IN_TASK;
    return (loops | IN_TASK) &
           ~(stage->schedule.level == AT_TILE_TRANSPOSED ? last | last >> 1 : last);
}

static dependence analyse_value(const kernel *description, const dependence *known,
                                const kernel_value *value, uint64_t vector_loops)
{
    const bool is_variable = value->kind == VALUE_LOOP || value->kind == VALUE_TILE_OFFSET;
    dependence found = {.loops = is_variable ? loop_bit((int32_t)value->detail) : 0};
    if (value->kind == VALUE_SCAN || value->kind == VALUE_CARRY)
        found.loops = loop_bit(description->stages[value->stage].first_loop);
    if (value->kind == VALUE_CARRY && value->detail)
        found.loops |= vector_loops;
    for (int which = 0; which < VALUE_OPERANDS; which++) {
        if (value->operands[which] == NO_VALUE)
            continue;
        const dependence *operand = &known[value->operands[which]];
        found.loops |= operand->loops;
        found.phase = operand->phase > found.phase ? operand->phase : found.phase;
        found.needs_load |= operand->needs_load;
    }
    if (value_is_result(value) && value->stage != 0) {
        found.loops = loops_outside(description, known, value->stage, found.loops);
        found.phase++;
    }
    found.varies = found.loops & vector_loops;
    if (value->type != TYPE_INDEX)
        found.needs_load = found.varies && (found.needs_load || value->kind != VALUE_LOAD);
    return found;
}

const dependence *dependence_analyse(arena *scratch, const kernel *description)
{
    uint64_t vector_loops = 0;
    for (int32_t stage = 0; stage < description->stage_count; stage++)
        if (description->stages[stage].schedule.lanes > 1)
            vector_loops |= loop_bit(stage_last_loop(&description->stages[stage]));
    dependence *known = ARENA_NEW(scratch, dependence, description->value_count);
    /* Twice, since a loop's extent may come after a reduction over that loop. */
    for (int pass = 0; pass < 2; pass++)
        for (int32_t value = 0; value < description->value_count; value++)
            known[value] =
                analyse_value(description, known, &description->values[value], vector_loops);
    return known;
}
