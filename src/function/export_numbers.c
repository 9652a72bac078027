/* A function's numbers in exported C. Those that depend on no argument are worked out now. */
#include "codegen/ir/expand.h"
#include "codegen/portable.h"
#include "src/function/export.h"

#include <inttypes.h>

static ir_value read_argument(ir *code, const function_number *number)
{
    const int stored = ir_memory_type(number->dtype);
    const char *place = arena_print(code->scratch, "(*(const %s *)arguments[%d])",
                                    freestanding_type(number->dtype), number->item);
    const ir_value value = ir_add(code, (ir_instruction){.opcode = IR_ARGUMENT,
                                                         .type = (uint8_t)stored,
                                                         .operands = {NO_VALUE, NO_VALUE, NO_VALUE},
                                                         .detail = (uint64_t)number->item,
                                                         .name = place});
    return number->dtype == WF_BOOL ? expand_cast(code, stored, WF_BOOL, value) : value;
}

/* A weak integer is never cut to fit another integer type. */
static void require_fit(ir *code, ir_value whole, ir_value converted, ir_value *fits)
{
    const ir_value is_same =
        ir_binary(code, OP_EQUAL, ir_convert(code, ir_type(code, whole), converted), whole);
    *fits = *fits == NO_VALUE ? is_same : ir_binary(code, OP_BITWISE_AND, *fits, is_same);
    const bool is_signed = dtype_is_signed(ir_type(code, whole));
    if (is_signed != dtype_is_signed(ir_type(code, converted)))
        *fits = ir_binary(code, OP_BITWISE_AND, *fits,
                          ir_with_number(code, OP_GREATER_EQUAL, is_signed ? whole : converted, 0));
}

static ir_value compute(const wf_function *function, const function_number *number, ir *code,
                        const ir_value *values, ir_value *fits)
{
    const record *described = &function->body->items.items[number->item].node;
    ir_value operands[NODE_MAX_OPERANDS] = {0};
    scalar known[NODE_MAX_OPERANDS] = {{0}};
    wf_dtype type = number->dtype;
    bool is_known = true;
    for (int which = 0; which < described->operand_count; which++) {
        const ir_instruction *source =
            ir_at(code, operands[which] = values[number->operands[which]]);
        type = function->numbers.items[number->operands[which]].dtype;
        known[which] = scalar_decode(type, source->detail);
        is_known &= source->opcode == IR_CONSTANT;
    }
    if (!is_known) {
        const ir_value made =
            expand_elementwise(code, described->operation, type, number->dtype, operands);
        if (described->operation == OP_CAST && dtype_is_integer(type) &&
            dtype_is_integer(number->dtype) && function->numbers.items[number->operands[0]].is_weak)
            require_fit(code, operands[0], made, fits);
        return made;
    }
    const scalar result = portable_evaluate(
        portable_prepare(code->scratch, described->operation, type, number->dtype), known);
    return ir_bits(code, ir_register_type(number->dtype), scalar_encode(number->dtype, result));
}

static void check_guard(const wf_function *function, const freestanding_file *file,
                        const function_guard *guard, const char *value, text *body)
{
    const wf_dtype type = function->numbers.items[guard->number].dtype;
    const char *low =
        freestanding_constant(file, type, scalar_encode(type, (scalar){.integer = guard->low}));
    const char *test =
        guard->is_fixed
            ? arena_print(file->scratch,
                          "    if (%s != %s) // It was fixed when the function was compiled.\n",
                          value, low)
            : arena_print(file->scratch, "    if (%s < %s || %s > %" PRId64 "LL)\n", value, low,
                          value, guard->high);
    if (!strstr(text_view(body), test))
        text_print(body, "%s        return %d;\n", test, EXPORT_BAD_NUMBER);
}

static bool is_guarded(const wf_function *function, size_t number)
{
    for (size_t at = 0; at < function->guards.count; at++)
        if ((size_t)function->guards.items[at].number == number)
            return true;
    return false;
}

const freestanding_argument *export_numbers(const wf_function *function, freestanding_file *file,
                                            text *body)
{
    const size_t count = function->numbers.count;
    freestanding_argument *made = ARENA_NEW(file->scratch, freestanding_argument, count);
    ir_value *values = ARENA_NEW(file->scratch, ir_value, count);
    ir *code = freestanding_begin_code(file);
    ir_value fits = NO_VALUE;
    for (size_t at = 0; at < count; at++) {
        const function_number *each = &function->numbers.items[at];
        values[at] = !wf_is_no_array(each->value)
                         ? ir_bits(code, ir_register_type(each->dtype),
                                   scalar_encode(each->dtype, operand_of_number(each->value).value))
                     : (size_t)each->item < function->argument_count
                         ? read_argument(code, each)
                         : compute(function, each, code, values, &fits);
    }
    for (size_t at = 0, variables = 0; at < count; at++) {
        const bool is_known = ir_at(code, values[at])->opcode == IR_CONSTANT;
        made[at].word = ir_at(code, values[at])->detail;
        if (!is_guarded(function, at) && (is_known || !function->numbers.items[at].is_passed))
            continue;
        for (size_t earlier = 0; earlier < at; earlier++)
            if (values[earlier] == values[at] && made[earlier].expression)
                made[at].expression = made[earlier].expression;
        if (!made[at].expression) {
            made[at].expression = arena_print(file->scratch, "number%zu", variables++);
            ir_variable(code, made[at].expression, 1, values[at]);
        }
    }
    if (fits != NO_VALUE)
        ir_variable(code, "fits", 1, fits);
    freestanding_end_code(file, code, body);
    if (fits != NO_VALUE)
        text_print(body, "    if (!fits)\n        return %d;\n", EXPORT_BAD_NUMBER);
    for (size_t at = 0; at < function->guards.count; at++) {
        const function_guard *each = &function->guards.items[at];
        check_guard(function, file, each, made[each->number].expression, body);
    }
    return made;
}
