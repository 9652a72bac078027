#include "jit/gpu/written.h"

#include "codegen/c/dialect.h"
#include "codegen/c/glsl.h"
#include "codegen/emit.h"

#include <stdlib.h>

static int count_names(const char *const *names)
{
    int count = 0;
    while (names[count])
        count++;
    return count;
}

static void define_for_c(const target *traits, const written_kernel *written, text *out)
{
    const c_dialect *words = c_dialect_of(traits);
    text_append(out, traits->features & TARGET_FLOAT64 ? words->float64_preamble : "");
    text_print(out,
               "#define AT(type, buffer, index) ((%stype *)(buffer))[index]\n"
               "#define CAST(type, value) ((type)(value))\n"
               "#define WIDEN(value) ((i64)(value))\n"
               "#define UNROLLED _Pragma(\"unroll\")\n"
               "#define PARTLY_UNROLLED _Pragma(\"unroll 16\")\n"
               "#define BODY\n#define END }\n"
               "#define DECLARATIONS %sTHREADS%s " KERNEL_ENTRY "(",
               words->global, words->kernel_before_size, words->kernel_after_size);
    for (const char *const *name = written->buffers; *name; name++)
        text_print(out, "%s%schar *%s", name > written->buffers ? ", " : "", words->global, *name);
    for (const char *const *name = written->numbers; *name; name++)
        text_print(out, ", i64 %s", *name);
    text_append(out, ") {\n");
}

/* A kernel's few parameters always fit in the push constants. glslang 12 crashes on an
 * int64_t position, so AT gives it an unsigned one. */
static void define_for_glsl(const target *traits, const written_kernel *written, text *out)
{
    glsl_print_header(traits, out);
    text_append(out, GLSL_ARGUMENTS_BEGIN);
    for (const char *const *name = written->buffers; *name; name++)
        text_print(out, "    uint64_t %s;\n", *name);
    for (const char *const *name = written->numbers; *name; name++)
        text_print(out, "    int64_t %s;\n", *name);
    text_append(out, "};\nvoid " KERNEL_ENTRY "();\n");
    glsl_print_main(traits, out);
    text_append(out, GLSL_WIDEN
                "int64_t widen(int64_t value) { return value; }\n#define WIDEN widen\n"
                "#define AT(type, buffer, index) (type##_pointer(buffer) + u64(index)).value\n"
                "#define CAST(type, value) type(value)\n"
                "#define UNROLLED [[unroll]]\n#define PARTLY_UNROLLED\n"
                "#define DECLARATIONS\n#define BODY void " KERNEL_ENTRY "() {\n"
                "#define END }\n");
}

static void define_type(const target *traits, written_type type, text *out)
{
    const char *spelling = c_dialect_of(traits)->types[type.dtype];
    if (traits->language != LANGUAGE_GLSL) {
        text_print(out, "typedef %s %s;\n", spelling, type.name);
        return;
    }
    text_print(out,
               "#define %s %s\n"
               "layout(buffer_reference, buffer_reference_align = %d) buffer %s_pointer "
               "{ %s value; };\n",
               type.name, spelling, dtype_bytes(type.dtype), type.name, spelling);
}

static void write_source(const target *traits, const written_kernel *written, text *out)
{
    static const wf_dtype integers[] = {WF_I32, WF_I64, WF_U32, WF_U64};
    const c_dialect *words = c_dialect_of(traits);
    (traits->language == LANGUAGE_GLSL ? define_for_glsl : define_for_c)(traits, written, out);
    text_print(out,
               "#define THREADS %d\n#define SHARED %s\n#define BARRIER %s\n"
               "#define BLOCK CAST(int, %s)\n#define THREAD CAST(int, %s)\n",
               traits->block_size, words->shared, words->barrier, words->block, words->thread);
    for (size_t at = 0; at < sizeof integers / sizeof integers[0]; at++)
        define_type(traits, (written_type){dtype_short_name(integers[at]), integers[at]}, out);
    for (const written_type *type = written->types; type->name; type++)
        define_type(traits, *type, out);
    text_append(out, written->definitions);
    for (const char *const *line = written->source; *line; line++) {
        text_append(out, *line);
        text_append(out, "\n");
    }
}

wf_status written_kernel_describe(const target *traits, const written_kernel *written,
                                  kernel **description)
{
    const int buffer_count = count_names(written->buffers);
    const kernel head = {.parameter_count = buffer_count + count_names(written->numbers),
                         .is_written = true,
                         .device = *traits};
    text bytes = {0};
    text_append_bytes(&bytes, &head, offsetof(kernel, values));
    for (int at = 0; at < head.parameter_count; at++) {
        const kernel_parameter parameter = {
            .kind = at < buffer_count ? PARAMETER_OUTPUT : PARAMETER_SCALAR, .type = WF_I64};
        text_append_bytes(&bytes, &parameter, sizeof parameter);
    }
    write_source(traits, written, &bytes);
    const size_t length = bytes.length + 1;
    char *block;
    TRY(text_finish(&bytes, &block));
    *description = (kernel *)block;
    (*description)->bytes = (uint32_t)length;
    return WF_OK;
}

wf_status written_kernel_acquire(device *owner, const written_kernel *written,
                                 compiled_kernel **acquired)
{
    kernel *description;
    TRY(written_kernel_describe(device_target(owner), written, &description));
    const wf_status status = compiled_kernel_acquire(owner, description, acquired);
    free(description);
    return status;
}
