/* A scatter's combining store, in C: the device's own atomic where it has one, and otherwise a loop
 * that swaps the result in unless another thread got there first. */
#include "codegen/c/printer.h"

static const char *define_swap_loop(c_printer *printer, operation which, wf_dtype type)
{
    const c_dialect *dialect = printer->dialect;
    const wf_dtype bits = dtype_unsigned_of(dtype_bytes(type));
    const char *real = c_type(printer, type), *word = c_type(printer, bits);
    const char *name = arena_print(printer->scratch, "scatter_%s_%s", operation_table[which].name,
                                   dtype_short_name(type));
    const char *combined = which == OP_ADD       ? "old + value"
                           : which == OP_MINIMUM ? "old < value || old != old ? old : value"
                                                 : "old > value || old != old ? old : value";
    const bool is_glsl = c_is_glsl(printer->function);
    const char *pointer =
        is_glsl ? arena_print(printer->scratch, "%s ", glsl_pointer(printer, bits, 1, false))
                : arena_print(printer->scratch, "%s%s *", dialect->global, real);
    const char *place = is_glsl
                            ? "place.value"
                            : arena_print(printer->scratch, "(%s%s *)place", dialect->global, word);
    definitions_add(printer->scratch, &printer->helpers,
                    arena_print(printer->scratch,
                                "%svoid %s(%splace, %s value)\n"
                                "{\n"
                                "    %s expected, seen = 0;\n"
                                "    do {\n"
                                "        expected = seen;\n"
                                "        const %s old = %s(expected), combined = %s;\n"
                                "        seen = %s(%s, expected, %s(combined));\n"
                                "    } while (seen != expected);\n"
                                "}\n",
                                dialect->function, name, pointer, real, word, real,
                                dialect->bitcasts[type], combined,
                                dialect->atomic_swap_if[bits == WF_U64], place,
                                dialect->bitcasts[bits]));
    return name;
}

/* Only for float64: the float32 instruction flushes subnormals, which the loop keeps. */
static const char *define_ptx_add(c_printer *printer)
{
    definitions_add(
        printer->scratch, &printer->helpers,
        "static void scatter_add_f64(__global double *place, double value)\n"
        "{\n"
        "    asm volatile(\"red.global.add.f64 [%0], %1;\" :: \"l\"(place), \"d\"(value) "
        ": \"memory\");\n"
        "}\n");
    return "scatter_add_f64";
}

/* Only float64 takes the device's own addition, since that of float32 may flush subnormals. */
static const char *glsl_atomic(c_printer *printer, const ir_instruction *atomic, const char *own)
{
    arena *scratch = printer->scratch;
    const wf_dtype type = (wf_dtype)atomic->type;
    const uint32_t features = printer->function->description->device.features;
    const char *value = c_use(printer, atomic->operands[2], "lane").words;
    const bool adds_wide =
        type == WF_F64 && atomic->operation == OP_ADD && !(features & TARGET_NO_FLOAT64_ATOMIC_ADD);
    if (adds_wide)
        definitions_add(scratch, &printer->helpers,
                        "#extension GL_EXT_shader_atomic_float : require\n");
    if (adds_wide || !dtype_is_float(type))
        return arena_print(scratch, "%s(%s, %s)", own, c_memory(printer, atomic, "lane"), value);
    const char *loop = define_swap_loop(printer, atomic->operation, type);
    const char *pointer = glsl_pointer(printer, dtype_unsigned_of(dtype_bytes(type)), 1, false);
    return arena_print(scratch, "%s(%s(%s), %s)", loop, pointer,
                       glsl_address(printer, atomic, "lane"), value);
}

const char *c_atomic(c_printer *printer, const ir_instruction *atomic)
{
    const c_dialect *dialect = printer->dialect;
    const wf_dtype type = (wf_dtype)atomic->type;
    const uint32_t features = printer->function->description->device.features;
    const bool wide = dtype_bytes(type) == 8, adds = atomic->operation == OP_ADD;
    if (wide && dialect->atomic64_preamble)
        definitions_add(printer->scratch, &printer->helpers, dialect->atomic64_preamble);
    const char *own = (adds                              ? dialect->atomic_add
                       : atomic->operation == OP_MINIMUM ? dialect->atomic_min
                                                         : dialect->atomic_max)[wide];
    if (c_is_glsl(printer->function))
        return glsl_atomic(printer, atomic, own);
    const char *function;
    if (!dtype_is_float(type))
        function = own;
    else if (adds && dialect->atomic_float_add &&
             !(wide && (features & TARGET_NO_FLOAT64_ATOMIC_ADD)))
        function = dialect->atomic_float_add;
    else if (adds && wide && (features & TARGET_PTX_ATOMIC_ADD))
        function = define_ptx_add(printer);
    else
        function = define_swap_loop(printer, atomic->operation, type);

    /* CUDA adds 64-bit integers only as unsigned ones, which gives the same bits. */
    const int passed = adds && type == WF_I64 ? WF_U64 : type;
    const char *cast = passed == type ? ""
                                      : arena_print(printer->scratch, "(%s%s *)", dialect->global,
                                                    c_type(printer, passed));
    const char *place = c_memory(printer, atomic, "lane");
    return arena_print(printer->scratch, "%s(%s&%s, %s)", function, cast, place,
                       c_use(printer, atomic->operands[2], "lane").words);
}
