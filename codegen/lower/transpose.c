/* A block is a square whose rows are TRANSPOSED_BLOCK_BYTES long, and a register holds a row of
 * several. A block at a far edge is moved back until it fits, so the local buffer has a margin. */
#include "codegen/lower/transpose.h"

#include "codegen/lower/access.h"

#include <stdlib.h>

/* `side` is 0 for the last loop but one, and 1 for the last. */
static int32_t tile_loop(const lowering *state, int side)
{
    return stage_last_loop(&state->description->stages[0]) - 1 + side;
}

static int32_t tile_height(const lowering *state)
{
    return lowering_constant(state, kernel_loops(state->description)[tile_loop(state, 0)].tile);
}

static ir_value address_at(lowering *state, const kernel_value *access, const ir_value *at)
{
    const scope outside = scope_enter(state);
    for (int side = 0; side < 2; side++)
        scope_bind(state, tile_loop(state, side), at[side]);
    const ir_value address = scope_index(state, access->operands[0]);
    state->here = outside;
    return address;
}

/* Zipping the first half of the rows with the second, once for each bit of `size`, transposes each
 * of their blocks. */
static void transpose(ir *code, ir_value *rows, int size)
{
    for (int round = 1; round < size; round *= 2) {
        ir_value zipped[TRANSPOSED_BLOCK_BYTES];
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
    const range span = state->tile[tile_loop(state, side)];
    const ir_value last = ir_with_number(code, OP_SUBTRACT, span.end, size);
    return expand_pair(
        code, OP_MINIMUM,
        ir_loop(code, side ? "line" : "along", span.begin, span.end, ir_index(code, size)), last);
}

static void prefetch_lines(lowering *state, const kernel_value *load, ir_value first_line,
                           int count)
{
    ir *code = state->code;
    const int length = tile_height(state);
    const ir_value lowest = ir_with_number(code, OP_ADD, state->tile[tile_loop(state, 0)].begin,
                                           load->access.stride < 0 ? length - 1 : 0);
    const ir_value line =
        ir_loop(code, "next_line", first_line, ir_with_number(code, OP_ADD, first_line, count),
                ir_index(code, 1));
    /* One more element, since the run need not begin a cache line. */
    access_prefetch(state, load, length + 1,
                    address_at(state, load, (const ir_value[]){lowest, line}));
    ir_end(code);
}

void transpose_tile(lowering *state, const kernel_value *store)
{
    ir *code = state->code;
    const kernel_value *load = lowering_value(state, store->operands[1]);
    const int size = dtype_count_in(load->type, TRANSPOSED_BLOCK_BYTES);
    const int in_register = dtype_count_in(load->type, state->description->device.vector_bytes);
    const int length = in_register < tile_height(state) ? in_register : tile_height(state);
    const int first_read = load->access.stride < 0 ? length - 1 : 0;
    ir_value rows[TRANSPOSED_BLOCK_BYTES] = {0};
    const ir_value line = begin_blocks(state, 1, size);
    prefetch_lines(state, load, line, size);
    const ir_value along = begin_blocks(state, 0, length);
    for (int row = 0; row < size; row++) {
        const ir_value at[] = {ir_with_number(code, OP_ADD, along, first_read),
                               ir_with_number(code, OP_ADD, line, row)};
        rows[row] =
            access_add(state, load, length, address_at(state, load, at), NO_VALUE, NO_VALUE);
    }
    transpose(code, rows, size);
    for (int read = 0; read < length; read++) {
        const ir_value at[] = {ir_with_number(code, OP_ADD, along, abs(first_read - read)), line};
        access_add(state, store, size, address_at(state, store, at), NO_VALUE,
                   ir_extract(code, rows[read % size], read - read % size, size));
    }
    ir_end(code);
    ir_end(code);
}
