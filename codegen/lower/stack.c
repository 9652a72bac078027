/* What a CPU kernel keeps on its stack: tiles that it has transposed, so that it reads memory in
 * order on both sides; a row's costly values, so that a second pass need not compute them again;
 * and accumulators for a tile of columns. */
#include "codegen/lower/lowering.h"

#include <stdlib.h>

/* A block is a square whose rows are BLOCK_BYTES long, and a register holds a row of several. Those
 * at a far edge are moved back until they fit, so a tile has a margin before its rows and columns.
 * That also puts its rows in different sets of the cache. */
enum { BLOCK_BYTES = 16, MARGIN = 16 };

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

/* How many elements are read at once from each line of the source. */
static int read_length(const lowering *state, const kernel_value *load)
{
    const int in_register = dtype_count_in(load->type, state->description->device.vector_bytes);
    return in_register < tile_length(state, 0) ? in_register : tile_length(state, 0);
}

static ir_value access_tile(lowering *state, const kernel_value *load, int lanes,
                            const ir_value *at, ir_value live, ir_value stored)
{
    ir *code = state->code;
    const int32_t pitch = tile_length(state, 1) + MARGIN;
    const int32_t margin = read_length(state, load) * pitch;
    const kernel_value tile = array_of(state, (int32_t)(load - state->description->values),
                                       margin + tile_length(state, 0) * pitch);
    const ir_value row = ir_with_number(
        code, OP_MULTIPLY, ir_binary(code, OP_SUBTRACT, at[0], state->tile[0].begin), pitch);
    const ir_value before = ir_binary(code, OP_SUBTRACT, ir_with_number(code, OP_ADD, row, margin),
                                      state->tile[1].begin);
    return access_add(state, &tile, lanes, ir_binary(code, OP_ADD, before, at[1]), live, stored);
}

static ir_value source_address(lowering *state, const kernel_value *load, const ir_value *at)
{
    const position outside = values_enter(state);
    for (int side = 0; side < 2; side++)
        values_bind(state, tile_loop(state, side), at[side]);
    const ir_value address = values_compute_one(state, load->operands[0]);
    state->here = outside;
    return address;
}

/* Zipping the first half of the rows with the second, once for each bit of `size`, transposes each
 * of their blocks. */
static void transpose(ir *code, ir_value *rows, int size)
{
    for (int round = 1; round < size; round *= 2) {
        ir_value zipped[BLOCK_BYTES];
        for (int row = 0; row < size; row++)
            zipped[row] = ir_simple(code, row % 2 ? IR_ZIP_HIGH : IR_ZIP_LOW,
                                    ir_type(code, rows[0]), rows[row / 2], rows[(row + size) / 2]);
        for (int row = 0; row < size; row++)
            rows[row] = zipped[row];
    }
}

/* Opens a loop over the blocks along one side, and gives where each begins. */
static ir_value begin_blocks(lowering *state, int side, int size)
{
    ir *code = state->code;
    const range span = state->tile[side];
    const ir_value last = ir_with_number(code, OP_SUBTRACT, span.end, size);
    return expand_pair(
        code, OP_MINIMUM,
        ir_loop(code, side ? "line" : "along", span.begin, span.end, ir_index(code, size)), last);
}

static void prefetch_lines(lowering *state, const kernel_value *load, ir_value first_line,
                           int count)
{
    ir *code = state->code;
    const int length = tile_length(state, 0);
    const ir_value lowest = ir_with_number(code, OP_ADD, state->tile[0].begin,
                                           load->flags & VALUE_BACKWARDS ? length - 1 : 0);
    const ir_value line =
        ir_loop(code, "next_line", first_line, ir_with_number(code, OP_ADD, first_line, count),
                ir_index(code, 1));
    /* One more element, since the run need not begin a cache line. */
    access_prefetch(state, load, length + 1,
                    source_address(state, load, (const ir_value[]){lowest, line}));
    ir_end(code);
}

static void stage_in_blocks(lowering *state, const kernel_value *load)
{
    ir *code = state->code;
    const int size = dtype_count_in(load->type, BLOCK_BYTES), length = read_length(state, load);
    const int first_read = load->flags & VALUE_BACKWARDS ? length - 1 : 0;
    ir_value rows[BLOCK_BYTES] = {0};
    const ir_value line = begin_blocks(state, 1, size);
    prefetch_lines(state, load, line, size);
    const ir_value along = begin_blocks(state, 0, length);
    for (int row = 0; row < size; row++) {
        const ir_value at[] = {ir_with_number(code, OP_ADD, along, first_read),
                               ir_with_number(code, OP_ADD, line, row)};
        rows[row] =
            access_add(state, load, length, source_address(state, load, at), NO_VALUE, NO_VALUE);
    }
    transpose(code, rows, size);
    for (int read = 0; read < length; read++) {
        const ir_value at[] = {ir_with_number(code, OP_ADD, along, abs(first_read - read)), line};
        access_tile(state, load, size, at, NO_VALUE,
                    ir_extract(code, rows[read % size], read - read % size, size));
    }
    ir_end(code);
    ir_end(code);
}

void stack_stage_tile(lowering *state)
{
    for (int32_t value = 0; value < state->description->value_count; value++)
        if (state->description->values[value].flags & VALUE_STAGED)
            stage_in_blocks(state, &state->description->values[value]);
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
