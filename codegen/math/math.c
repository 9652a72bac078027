#include "codegen/math/routines.h"

#include <string.h>

typedef struct routine_row {
    routine_writer *write;
    bool is_out_of_line;
    bool may_flush;   /* no subnormal that meets an fma can change its result */
    const char *name; /* if it is not an operation */
} routine_row;

static const routine_row rows[MATH_ROUTINE_COUNT] = {
    [OP_EXP] = {.write = write_exp, .may_flush = true},
    [OP_EXP2] = {.write = write_exp2, .may_flush = true},
    [OP_EXPM1] = {.write = write_expm1},
    [OP_SINH] = {.write = write_sinh},
    [OP_COSH] = {.write = write_cosh, .may_flush = true},
    [OP_TANH] = {.write = write_tanh},
    [OP_POW] = {.write = write_pow, .may_flush = true},
    [OP_LOG] = {.write = write_log, .may_flush = true},
    [OP_LOG2] = {.write = write_log2, .may_flush = true},
    [OP_LOG10] = {.write = write_log10, .may_flush = true},
    [OP_LOG1P] = {.write = write_log1p},
    [OP_ASINH] = {.write = write_asinh},
    [OP_ACOSH] = {.write = write_acosh},
    [OP_ATANH] = {.write = write_atanh},
    [OP_CBRT] = {.write = write_cbrt},
    [OP_SIN] = {.write = write_sin},
    [OP_COS] = {.write = write_cos, .may_flush = true},
    [OP_TAN] = {.write = write_tan},
    [OP_ASIN] = {.write = write_asin},
    [OP_ACOS] = {.write = write_acos},
    [OP_ATAN] = {.write = write_atan},
    [OP_ATAN2] = {.write = write_atan2},
    [OP_ERF] = {.write = write_erf},
    [OP_ERFC] = {.write = write_erfc},
    [OP_TGAMMA] = {.write = write_tgamma, .is_out_of_line = true},
    [OP_LGAMMA] = {.write = write_lgamma, .is_out_of_line = true},
    [OP_HYPOT] = {.write = write_hypot},
    [OP_FMOD] = {.write = write_fmod},
    [OP_ABS] = {.write = write_abs},
    [OP_COPYSIGN] = {.write = write_copysign},
    [OP_ROUND] = {.write = write_round},
    [OP_FLOOR] = {.write = write_floor},
    [OP_CEIL] = {.write = write_ceil},
    [OP_TRUNC] = {.write = write_trunc},
    [OP_SQRT] = {.write = write_sqrt, .is_out_of_line = true},
    [OP_FMA] = {.write = write_fma, .is_out_of_line = true},
    [MATH_CANONICAL] = {write_canonical, false, .name = "canonical"},
    [MATH_HUGE_SINE] = {write_huge_sine, true, .name = "huge_sine"},
    [MATH_HUGE_TANGENT] = {write_huge_tangent, true, .name = "huge_tangent"},
    [MATH_ANGLE_WORD] = {write_angle_word, true, .name = "angle_word"},
    [MATH_LONG_FMOD] = {write_long_fmod, true, .name = "long_fmod"},
    [MATH_LGAMMA_ZERO] = {write_lgamma_zero, true, .name = "lgamma_zero"}};

bool math_has_fma(const ir *function, int type)
{
    const uint32_t features = function->description->device.features;
    const bool flushes = type == WF_F32 && (features & TARGET_FLUSHING_FMA);
    return (features & TARGET_FMA) && (!flushes || function->may_flush || ir_is_relaxed(function));
}

bool math_is_own(const ir *function, operation which, int type)
{
    const target *device = &function->description->device;
    const bool has_library =
        device->language == LANGUAGE_CUDA || device->language == LANGUAGE_OPENCL;
    switch (operation_table[which].form) {
    case FORM_LIBRARY:
        return !has_library || (device->features & TARGET_PORTABLE_MATH);
    case FORM_INTRINSIC:
        if (device->language != LANGUAGE_GLSL)
            return device->language == LANGUAGE_C;
        /* GLSL's functions need not keep a zero's sign or a NaN. Two are probed, for their speed.
         */
        if (which == OP_SQRT)
            return !(device->features & TARGET_FAST_MATH) &&
                   (device->features &
                    (type == WF_F32 ? TARGET_INEXACT_ROOT32 : TARGET_INEXACT_ROOT64));
        return which != OP_FMA || !math_has_fma(function, type);
    default:
        return false;
    }
}

static int32_t find_routine(ir *caller, int which, const ir_value *operands, int lanes)
{
    const int type = ir_type(caller, operands[0]);
    const char *name = arena_print(
        caller->scratch, "%s_%s", rows[which].name ? rows[which].name : operation_table[which].name,
        dtype_short_name((wf_dtype)type));
    if (lanes > 1)
        name = arena_print(caller->scratch, "%sx%d", name, lanes);
    for (int32_t known = 0; known < caller->routines->count; known++)
        if (strcmp(caller->routines->items[known]->name, name) == 0)
            return known;

    ir *made = ir_create_routine(caller, name, lanes);
    made->is_out_of_line = rows[which].is_out_of_line;
    made->may_flush = rows[which].may_flush;
    term arguments[3] = {{0}};
    for (int at = 0; at < 3 && operands[at] != NO_VALUE; at++)
        arguments[at] = (term){.code = made, .value = ir_argument(made, type)};
    ir_return(made, rows[which].write(arguments).value);
    return LIST_PUSH(caller->scratch, *caller->routines, made);
}

ir_value math_call(ir *caller, int which, const ir_value *operands)
{
    /* The other languages loop over the lanes. */
    const bool has_vectors =
        caller->description->device.language == LANGUAGE_LLVM && !rows[which].is_out_of_line;
    const int32_t routine =
        find_routine(caller, which, operands, has_vectors ? ir_widest(caller, operands) : 1);
    return ir_add(caller, (ir_instruction){.opcode = IR_CALL,
                                           .operation = (uint8_t)which,
                                           .type = (uint8_t)ir_type(caller, operands[0]),
                                           .operands = {operands[0], operands[1], operands[2]},
                                           .detail = (uint64_t)routine});
}

term call_routine(math_routine which, term first, term second)
{
    const ir_value operands[] = {first.value, second.value, NO_VALUE};
    return (term){.code = first.code, .value = math_call(first.code, (int)which, operands)};
}

term look_up(term position, int type, int count, const uint64_t *bits)
{
    ir *code = position.code;
    for (int at = 0; at < count; at++)
        LIST_PUSH(code->scratch, code->table, bits[at]);
    const ir_value index = ir_convert(code, WF_I32, position.value);
    return (term){.code = code, .value = ir_simple(code, IR_LOOKUP, type, index, NO_VALUE)};
}
