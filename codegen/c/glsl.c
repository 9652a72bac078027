/* What GLSL needs beyond a dialect's table. A buffer is a reference to a block of one element,
 * whose arithmetic is a pointer's, and shared arrays and parameters lie outside any function. */
#include "codegen/c/glsl.h"

#include "codegen/c/printer.h"
#include "codegen/emit.h"
#include "codegen/names.h"

#include <string.h>

/* Not every device can push a narrower type. */
enum { LEAST_PARAMETER_BYTES = 4 };

/* With no `words`, it only measures. */
size_t glsl_pack_arguments(const kernel *description, const uint64_t *words, char *packed)
{
    size_t end = 0;
    for (int32_t at = 0; at < description->parameter_count; at++) {
        const size_t own = kernel_parameter_bytes(description, at);
        const size_t size = own < LEAST_PARAMETER_BYTES ? LEAST_PARAMETER_BYTES : own;
        const size_t start = (end + size - 1) / size * size;
        if (words) {
            memset(packed + end, 0, start + size - end);
            memcpy(packed + start, &words[at], own);
        }
        end = start + size;
    }
    return end;
}

bool glsl_pushes_arguments(const kernel *description)
{
    return sizeof(glsl_header) + glsl_pack_arguments(description, NULL, NULL) <= GLSL_PUSHED_BYTES;
}

void glsl_print_header(const target *device, text *out)
{
    text_append(out, "#version 460\n"
                     "#extension GL_EXT_buffer_reference2 : require\n"
                     "#extension GL_EXT_control_flow_attributes : require\n"
                     "#extension GL_EXT_shader_explicit_arithmetic_types : require\n");
    if (device->warp_size > 1)
        text_append(out, "#extension GL_KHR_shader_subgroup_shuffle : require\n");
    if (!(device->features & TARGET_FAST_MATH))
        text_append(out, "// Weft marks each float operation NoContraction in the SPIR-V.\n");
    text_print(out, "layout(local_size_x = %d) in;\n\n", device->block_size);
}

void glsl_print_main(const target *device, text *out)
{
    const bool is_capped = device->features & TARGET_CAPPED_LOOPS;
    text_print(out, "\n%svoid main()\n{\n    " KERNEL_ENTRY "();\n%s}\n",
               is_capped ? "layout(buffer_reference) buffer flag_pointer { uint value; };\n\n" : "",
               is_capped ? "    uint trips = 0;\n"
                           "    while (trips < hidden_zero + 2)\n"
                           "        trips++;\n"
                           "    if (trips < hidden_zero + 2)\n"
                           "        flag_pointer(cut_short).value = 1;\n"
                         : "");
}

const char *glsl_free_name(arena *scratch, const char *name)
{
    static const char *const reserved[] = {"active", "buffer", "common", "filter",  "fixed",
                                           "flat",   "half",   "input",  "output",  "partition",
                                           "patch",  "sample", "shared", "precise", "smooth"};
    for (size_t at = 0; at < sizeof reserved / sizeof reserved[0]; at++)
        if (strcmp(name, reserved[at]) == 0)
            return arena_print(scratch, "is_%s", name);
    return name;
}

/* A driver loads a vector in one instruction, and may or may not do so for an array. */
const char *glsl_lanes(c_printer *printer, wf_dtype element, int lanes)
{
    if (lanes > 4)
        return arena_print(printer->scratch, "%s at[%d]", c_type(printer, element), lanes);
    return arena_print(printer->scratch, "%svec%d at",
                       element == WF_BOOL ? "b" : dtype_short_name(element), lanes);
}

const char *glsl_pointer(c_printer *printer, int type, int lanes, bool is_constant)
{
    const char *whole = c_whole_type(printer, type, lanes);
    const int bytes = lanes * dtype_bytes(type);
    const char *name =
        arena_print(printer->scratch, "%s_%s", lanes > 1 ? whole : dtype_short_name((wf_dtype)type),
                    is_constant ? "source" : "pointer");
    definitions_add(printer->scratch, &printer->helpers,
                    arena_print(printer->scratch,
                                "layout(buffer_reference, buffer_reference_align = %d)\n"
                                "%sbuffer %s { %s value; };\n",
                                bytes < 16 ? bytes : 16, is_constant ? "restrict readonly " : "",
                                name, whole));
    return name;
}

static bool is_constant_buffer(kernel_parameter parameter)
{
    return parameter.kind == PARAMETER_INPUT && !parameter.may_alias;
}

static bool is_far(const ir *function, const ir_instruction *access)
{
    return dtype_bytes(ir_machine_type(function, ir_type(function, access->operands[0]))) == 8;
}

const char *glsl_address(c_printer *printer, const ir_instruction *access, const char *lane)
{
    const char *buffer =
        name_parameter(printer->scratch, printer->function->description, (int32_t)access->detail);
    phrase position = c_use(printer, access->operands[0], lane);
    /* glslang 12 crashes if it adds an int64_t to a reference. */
    if (is_far(printer->function, access))
        position = phrase_call(printer->scratch, "uint64_t", 1, &position);
    return phrase_infix(printer->scratch, phrase_atom(buffer), "+", position).words;
}

const char *glsl_memory(c_printer *printer, const ir_instruction *access, const char *lane)
{
    arena *scratch = printer->scratch;
    const ir *function = printer->function;
    const kernel *description = function->description;
    const char *buffer = name_parameter(scratch, description, (int32_t)access->detail);
    if (c_is_whole_access(function, access)) {
        const bool is_constant = is_constant_buffer(kernel_parameters(description)[access->detail]);
        const char *pointer = glsl_pointer(printer, access->type, access->lanes, is_constant);
        return arena_print(scratch, "%s(%s).value", pointer, glsl_address(printer, access, lane));
    }
    /* A subscript has 32 bits. */
    const bool is_local = kernel_is_local(description, access->detail);
    if (!is_local && is_far(function, access))
        return arena_print(scratch, "(%s).value", glsl_address(printer, access, lane));
    phrase position = c_use(printer, access->operands[0], lane);
    if (!is_local)
        return arena_print(scratch, "%s[%s].value", buffer, position.words);
    if (access->lanes > ir_at(function, access->operands[0])->lanes)
        position = phrase_infix(scratch, position, "+", phrase_atom(lane));
    return arena_print(scratch, is_far(function, access) ? "%s[int(%s)]" : "%s[%s]", buffer,
                       position.words);
}

phrase glsl_shuffle(c_printer *printer, wf_dtype type, phrase *x)
{
    arena *scratch = printer->scratch;
    const kernel *description = printer->function->description;
    const int warp = description->device.warp_size;
    if (warp > 1 && !dtype_is_float(type) && type != WF_BOOL && dtype_bytes(type) != 4)
        definitions_add(scratch, &printer->helpers,
                        arena_print(scratch,
                                    "#extension GL_EXT_shader_subgroup_extended_types_int%d : "
                                    "require\n",
                                    8 * dtype_bytes(type)));
    x[1] = phrase_call(scratch, "uint", 1, &x[1]);
    if (warp > 1 && description->threads.sharing * description->threads.stride <= warp)
        return phrase_call(scratch, "subgroupShuffleXor", 2, x);
    const char *spelling = c_type(printer, type), *brief = dtype_short_name(type);
    const char *within = arena_print(
        scratch, "    if (distance < %d)\n        return subgroupShuffleXor(value, distance);\n",
        warp);
    definitions_add(
        scratch, &printer->helpers,
        arena_print(scratch,
                    "shared %s mailboxes_%s[%d];\n\n"
                    "// The value of the thread whose number differs in the bit `distance`.\n"
                    "%s shuffle_%s(%s value, uint distance)\n"
                    "{\n%s"
                    "    barrier();\n"
                    "    mailboxes_%s[gl_LocalInvocationID.x] = value;\n"
                    "    barrier();\n"
                    "    return mailboxes_%s[gl_LocalInvocationID.x ^ distance];\n"
                    "}\n",
                    spelling, brief, description->device.block_size, spelling, brief, spelling,
                    warp > 1 ? within : "", brief, brief));
    return phrase_call(scratch, arena_print(scratch, "shuffle_%s", brief), 2, x);
}

/* Each read of a constant array copies all of it to the thread's own memory, so a table is a
 * function that chooses among its entries. */
void glsl_print_table(const c_printer *printer, text *out)
{
    const ir *routine = printer->function;
    const int type = ir_type(routine, 0);
    text_print(out, "%s %s_table(int at)\n{\n    %s entry = %s;\n", c_type(printer, type),
               routine->name, c_type(printer, type),
               c_constant(printer, type, routine->table.items[0]).words);
    for (int32_t at = 1; at < routine->table.count; at++)
        text_print(out, "    entry = at == %d ? %s : entry;\n", at,
                   c_constant(printer, type, routine->table.items[at]).words);
    text_append(out, "    return entry;\n}\n\n");
}

static const char *parameter_type(c_printer *printer, kernel_parameter parameter)
{
    const int type = ir_memory_type(parameter.type);
    if (parameter_is_buffer(parameter))
        return glsl_pointer(printer, type, 1, is_constant_buffer(parameter));
    return type != TYPE_INDEX && dtype_bytes(type) < LEAST_PARAMETER_BYTES ? "uint"
                                                                           : c_type(printer, type);
}

static void print_parameters(c_printer *printer, text *out)
{
    const kernel *description = printer->function->description;
    const bool is_pushed = glsl_pushes_arguments(description);
    text_append(out, is_pushed
                         ? GLSL_ARGUMENTS_BEGIN
                         : "layout(buffer_reference) restrict readonly buffer parameters {\n");
    for (int32_t at = 0; at < description->parameter_count; at++)
        text_print(out, "    %s %s;\n", parameter_type(printer, kernel_parameters(description)[at]),
                   name_parameter(printer->scratch, description, at));
    text_append(out, "};\n\n");
    if (is_pushed)
        return;
    text_append(out, GLSL_ARGUMENTS_BEGIN "    parameters given;\n};\n\n");
    for (int32_t at = 0; at < description->parameter_count; at++) {
        const char *name = name_parameter(printer->scratch, description, at);
        text_print(out, "#define %s given.%s\n", name, name);
    }
    text_append(out, "\n");
}

void emit_glsl(const ir *function, text *out)
{
    const kernel *description = function->description;
    c_printer printer = c_print_body(function);
    for (int32_t at = 0; at < description->parameter_count; at++)
        parameter_type(&printer, kernel_parameters(description)[at]);
    for (int32_t each = 0; each < function->routines->count; each++) {
        const definitions own = c_print_body(function->routines->items[each]).helpers;
        for (int32_t at = 0; at < own.texts.count; at++)
            definitions_add(printer.scratch, &printer.helpers, own.texts.items[at]);
    }
    glsl_print_header(&description->device, out);
    c_print_helpers(&printer, out);
    print_parameters(&printer, out);
    c_print_routines(function, out);
    c_print_locals(&printer, "", out);
    text_print(out, "%svoid " KERNEL_ENTRY "()\n{\n", description->local_count > 0 ? "\n" : "");
    c_print_lines(&printer, out);
    text_append(out, "}\n");
    glsl_print_main(&description->device, out);
}
