#include "codegen/freestanding.h"

#include "codegen/c/printer.h"
#include "codegen/lower/lower.h"
#include "codegen/names.h"

#include <string.h>

enum { ARGUMENT_BYTES = 127 * 8 /* C99 promises a function 127 parameters */ };

const char freestanding_preamble[] =
    "#include <float.h>\n"
    "#include <stdbool.h>\n"
    "#include <stdint.h>\n"
    "\n"
    "// The bits of the results rely on each operation being rounded as it is written.\n"
    "#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) "
    "\\\n"
    "    || __FINITE_MATH_ONLY__ || FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2 \\\n"
    "    || DBL_MANT_DIG != 53\n"
    "#error \"This file needs IEEE 754 floats, with no fast maths and no extra precision\"\n"
    "#elif defined(__clang__)\n"
    "#pragma clang fp reassociate(off) contract(off)\n"
    "#elif defined(__GNUC__)\n"
    "#pragma GCC optimize(\"fp-contract=off\", \"no-strict-aliasing\", "
    "\"no-tree-loop-distribute-patterns\")\n"
    "#else\n"
    "#pragma STDC FP_CONTRACT OFF\n"
    "#endif\n"
    "\n"
    "#define WEFT_AS_U32(x) ((union { float from; uint32_t to; }){x}).to\n"
    "#define WEFT_AS_F32(x) ((union { uint32_t from; float to; }){x}).to\n"
    "#define WEFT_AS_U64(x) ((union { double from; uint64_t to; }){x}).to\n"
    "#define WEFT_AS_F64(x) ((union { uint64_t from; double to; }){x}).to\n";

target freestanding_target(void)
{
    return (target){.features = TARGET_FLOAT64 | TARGET_PORTABLE_MATH,
                    .model = MODEL_SCALAR,
                    .language = LANGUAGE_C,
                    .vector_bytes = sizeof(double),
                    .block_size = 1,
                    .argument_bytes = ARGUMENT_BYTES};
}

const char *freestanding_type(int type)
{
    const target device = freestanding_target();
    return c_dialect_of(&device)->types[ir_memory_type(type)];
}

ir *freestanding_begin_code(const freestanding_file *file)
{
    kernel *description = ARENA_NEW(file->scratch, kernel, 1);
    description->index_bits = 32;
    description->device = freestanding_target();
    return ir_create(file->scratch, description);
}

const char *freestanding_constant(const freestanding_file *file, wf_dtype type, uint64_t bits)
{
    const kernel description = {.device = freestanding_target()};
    const c_printer printer = {.function = &(const ir){.description = &description},
                               .scratch = file->scratch,
                               .dialect = c_dialect_of(&description.device)};
    return c_constant(&printer, ir_memory_type(type), bits).words;
}

/* Adds the routines that finished code calls, under this file's names. */
static void add_routines(freestanding_file *file, const ir *code)
{
    for (int32_t each = 0; each < code->routines->count; each++) {
        ir *routine = code->routines->items[each];
        if (!routine->is_used)
            continue;
        const int32_t known = file->routines.texts.count;
        routine->name = arena_print(file->scratch, "%s_%s", file->name, routine->name);
        definitions_add(file->scratch, &file->routines, routine->name);
        if (file->routines.texts.count > known)
            c_print_routine(routine, file->out);
    }
}

void freestanding_end_code(freestanding_file *file, ir *code, text *caller)
{
    ir_finish(code);
    add_routines(file, code);
    const c_printer printer = c_print_body(code);
    c_print_lines(&printer, caller);
}

static const kernel *specialise(arena *scratch, const kernel *general,
                                const freestanding_argument *arguments)
{
    kernel *own = memcpy(arena_allocate(scratch, 1, general->bytes), general, general->bytes);
    for (kernel_value *each = own->values; each < own->values + own->value_count; each++) {
        if (each->kind != VALUE_PARAMETER || arguments[each->detail].expression)
            continue;
        each->kind = VALUE_CONSTANT;
        each->detail = arguments[each->detail].word;
    }
    return own;
}

static bool is_used(const ir *code, int32_t parameter)
{
    for (const ir_instruction *each = code->code.items; each < code->code.items + code->code.count;
         each++)
        if ((each->opcode == IR_PARAMETER || each->opcode == IR_LOAD || each->opcode == IR_STORE) &&
            each->uses > 0 && each->detail == (uint64_t)parameter)
            return true;
    return false;
}

static void define_kernel(freestanding_file *file, const kernel *description)
{
    arena *scratch = file->scratch;
    const ir *code = lower_kernel(scratch, description);
    add_routines(file, code);
    const c_printer printer = c_print_body(code);
    LIST_PUSH(scratch, file->kernels, (freestanding_kernel){description, code});
    emit_formula_lines(scratch, description, "// ", file->out);
    text_print(file->out, "static void %s_kernel_%d(", file->name, file->kernels.count);
    for (int32_t number = 0, count = 0; number < description->parameter_count; number++) {
        const kernel_parameter parameter = kernel_parameters(description)[number];
        if (is_used(code, number))
            text_print(file->out, "%s\n    %s%s %s%s", count++ > 0 ? "," : "",
                       parameter.kind == PARAMETER_INPUT ? "const " : "",
                       c_type(&printer, ir_memory_type(parameter.type)),
                       !parameter_is_buffer(parameter) ? ""
                       : parameter.may_alias           ? "*"
                                                       : "*restrict ",
                       name_parameter(scratch, description, number));
    }
    text_append(file->out, ")\n{\n");
    c_print_locals(&printer, "    ", file->out);
    c_print_lines(&printer, file->out);
    text_append(file->out, "}\n\n");
}

static bool is_same(const kernel *first, const kernel *second)
{
    return first->bytes == second->bytes && memcmp(first, second, first->bytes) == 0;
}

void freestanding_call(freestanding_file *file, const kernel *general,
                       const freestanding_argument *arguments, text *caller)
{
    const kernel *description = specialise(file->scratch, general, arguments);
    int32_t found = 0;
    while (found < file->kernels.count &&
           !is_same(file->kernels.items[found].description, description))
        found++;
    if (found == file->kernels.count)
        define_kernel(file, description);
    text_print(caller, "%s_kernel_%d(", file->name, found + 1);
    for (int32_t number = 0, count = 0; number < description->parameter_count; number++)
        if (is_used(file->kernels.items[found].code, number))
            text_print(caller, "%s%s", count++ > 0 ? ", " : "", arguments[number].expression);
    text_append(caller, ")");
}
