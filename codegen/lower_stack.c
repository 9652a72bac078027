/* What a CPU kernel keeps on its stack: tiles that it has transposed, so that it reads memory in
 * order on both sides; a row's costly values, so that a second pass need not compute them again;
 * and accumulators for a tile of columns. */
#include "codegen/lowering.h"

/* Rows are padded, so that those of a tile fall in different sets of the cache. */
enum { BLOCK = 4, ROW_PADDING = 16 };

/* Stands for the value's array on the stack, in access_add. */
static kernel_value array_of(lowering *state, int32_t value, int32_t length)
{
    const kernel *description = state->description;
    const uint8_t type = description->values[value].type;
    if (state->stack_arrays[value] == 0)
        state->stack_arrays[value] =
            description->parameter_count + LIST_PUSH(state->code->scratch, state->code->arrays,
                                                     (ir_array){ir_memory_type(type), length});
    return (kernel_value){.type = type, .detail = (uint64_t)state->stack_arrays[value]};
}

/* `side` is 0 for the last loop but one, and 1 for the last. */
static int32_t tile_loop(const lowering *state, int side)
{
    return state->description->nests[0].loop_count - 2 + side;
}

static int32_t tile_length(const lowering *state, int side)
{
    const kernel *description = state->description;
    return (int32_t)description->values[kernel_loops(description)[tile_loop(state, side)].tile]
        .detail;
}

static ir_value access_tile(lowering *state, const kernel_value *load, int lanes,
                            const ir_value *at, ir_value live, ir_value stored)
{
    ir *code = state->code;
    const int32_t pitch = tile_length(state, 1) + ROW_PADDING;
    const kernel_value tile = array_of(state, (int32_t)(load - state->description->values),
                                       tile_length(state, 0) * pitch);
    const ir_value row = ir_with_number(
        code, OP_MULTIPLY, ir_binary(code, OP_SUBTRACT, at[0], state->tile[0].begin), pitch);
    const ir_value before = ir_binary(code, OP_SUBTRACT, row, state->tile[1].begin);
    return access_add(state, &tile, lanes, ir_binary(code, OP_ADD, before, at[1]), live, stored);
}

static ir_value load_source(lowering *state, const kernel_value *load, int lanes,
                            const ir_value *at)
{
    const position outside = values_enter(state);
    for (int side = 0; side < 2; side++)
        values_bind(state, tile_loop(state, side), at[side]);
    const ir_value address = values_compute_one(state, load->operands[0]);
    state->here = outside;
    return access_add(state, load, lanes, address, NO_VALUE, NO_VALUE);
}

/* Zipping the first half of the rows with the second, once for each bit of `size`, transposes them.
 */
static void transpose(ir *code, ir_value *rows, int size)
{
    for (int round = 1; round < size; round *= 2) {
        ir_value zipped[BLOCK];
        for (int row = 0; row < size; row++)
            zipped[row] = ir_add(
                code,
                (ir_instruction){.opcode = IR_ZIP,
                                 .type = (uint8_t)ir_type(code, rows[0]),
                                 .operands = {rows[row / 2], rows[(row + size) / 2], NO_VALUE},
                                 .detail = (uint64_t)(row % 2 * size / 2)});
        for (int row = 0; row < size; row++)
            rows[row] = zipped[row];
    }
}

static void stage_in_blocks(lowering *state, const kernel_value *load, int size)
{
    ir *code = state->code;
    ir_value corner[2], rows[BLOCK] = {0};
    for (int side = 1; side >= 0; side--)
        corner[side] = ir_loop(code, side ? "line" : "along", state->tile[side].begin,
                               state->tile[side].end, ir_index(code, size));
    for (int row = 0; row < size; row++)
        rows[row] = load_source(
            state, load, size,
            (const ir_value[]){corner[0], ir_with_number(code, OP_ADD, corner[1], row)});
    transpose(code, rows, size);
    for (int row = 0; row < size; row++)
        access_tile(state, load, size,
                    (const ir_value[]){ir_with_number(code, OP_ADD, corner[0], row), corner[1]},
                    NO_VALUE, rows[row]);
    ir_end(code);
    ir_end(code);
}

void stack_stage_tile(lowering *state)
{
    ir *code = state->code;
    for (int32_t value = 0; value < state->description->value_count; value++) {
        const kernel_value *load = &state->description->values[value];
        if (!(load->flags & VALUE_STAGED))
            continue;
        /* Tiles begin on whole blocks, and only those at the far edges end otherwise. */
        const ir_value ends =
            ir_binary(code, OP_BITWISE_OR, state->tile[0].end, state->tile[1].end);
        ir_if(code, ir_with_number(code, OP_EQUAL,
                                   ir_with_number(code, OP_BITWISE_AND, ends, BLOCK - 1), 0));
        stage_in_blocks(state, load, BLOCK);
        ir_else(code);
        stage_in_blocks(state, load, 1);
        ir_end(code);
    }
}

ir_value stack_load_staged(lowering *state, const kernel_value *load)
{
    return access_tile(state, load, state->here.lanes, &state->here.variables[tile_loop(state, 0)],
                       state->here.live, NO_VALUE);
}

holder stack_add_tile_row(lowering *state, int type)
{
    return state->description->parameter_count +
           LIST_PUSH(state->code->scratch, state->code->arrays,
                     (ir_array){ir_memory_type(type), KERNEL_ACROSS_ELEMENTS});
}

ir_value stack_access_tile_row(lowering *state, holder row, ir_value stored)
{
    ir *code = state->code;
    const kernel_value array = {
        .type = (uint8_t)code->arrays.items[row - state->description->parameter_count].type,
        .detail = (uint64_t)row};
    const ir_value at = ir_binary(code, OP_SUBTRACT, state->here.variables[tile_loop(state, 1)],
                                  state->tile[1].begin);
    return access_add(state, &array, state->description->nests[0].lanes, at, NO_VALUE,
                      stored == NO_VALUE ? NO_VALUE : ir_convert(code, array.type, stored));
}

/* The array's length is a whole number of vectors, so the last needs no mask. */
void stack_hold(lowering *state, int32_t value)
{
    const kernel_value row = array_of(state, value, KERNEL_HELD_ELEMENTS);
    const int32_t loop = deepest_loop(state->facts[value].loops);
    access_add(state, &row, state->here.lanes, state->here.variables[loop], NO_VALUE,
               state->here.values[value]);
}

ir_value stack_recall(lowering *state, const kernel_value *recall)
{
    const kernel_value row = array_of(state, (int32_t)recall->detail, KERNEL_HELD_ELEMENTS);
    return access_add(state, &row, state->here.lanes, state->here.values[recall->operands[0]],
                      state->here.live, NO_VALUE);
}
