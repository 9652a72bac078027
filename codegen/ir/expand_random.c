/* Philox in the IR. Each 32-bit word is the low half of a 64-bit value whose high half is junk:
 * that is the form that a vector unit's widening multiply takes and gives, so no lane moves. */
#include "codegen/ir/expand.h"
#include "codegen/philox.h"

static ir_value low_word(ir *into, ir_value x)
{
    return ir_with_number(into, OP_BITWISE_AND, x, UINT32_MAX);
}

static ir_value high_word(ir *into, ir_value x)
{
    return ir_with_number(into, OP_BITWISE_RIGHT_SHIFT, x, 32);
}

static void run_round(ir *into, ir_value *words, const ir_value *key, uint32_t number)
{
    ir_value products[2];
    for (size_t pair = 0; pair < 2; pair++)
        products[pair] = ir_with_number(into, OP_MULTIPLY, low_word(into, words[2 * pair]),
                                        philox_multipliers[pair]);
    for (size_t pair = 0; pair < 2; pair++) {
        const uint32_t steps = number * philox_key_steps[pair];
        const ir_value round_key = ir_with_number(into, OP_ADD, key[pair], steps);
        const ir_value mixed = ir_binary(into, OP_BITWISE_XOR, words[2 * pair + 1], round_key);
        words[2 * pair] =
            ir_binary(into, OP_BITWISE_XOR, high_word(into, products[1 - pair]), mixed);
        words[2 * pair + 1] = products[1 - pair];
    }
}

ir_value expand_philox(ir *function, operation which, const ir_value *operands)
{
    ir_value words[6];
    for (size_t at = 0; at < 3; at++) {
        words[2 * at] = operands[philox_operands[at]];
        words[2 * at + 1] = high_word(function, words[2 * at]);
    }
    for (uint32_t number = 0; number < PHILOX_ROUNDS; number++)
        run_round(function, words, words + 4, number);
    const ir_value *half = which == OP_PHILOX_LOW ? words : words + 2;
    const ir_value upper = ir_with_number(function, OP_BITWISE_LEFT_SHIFT, half[1], 32);
    return ir_binary(function, OP_BITWISE_OR, low_word(function, half[0]), upper);
}
