/* A function as one C99 file: its program's kernels, and a function that takes the same steps. */
#include "src/function/export.h"

#include "src/runtime/inspect.h"

#include <inttypes.h>
#include <math.h>
#include <weft/weft.h>

enum { LONGEST_NAME = 48, WORKSPACE_ALIGNMENT = 8, IN_A_LINE = 8 };

typedef struct exporter {
    const wf_function *function;
    program *planned;
    freestanding_file file;
    text out, body; /* the file, and the statements of its last function */
    freestanding_argument *slots;
    LIST(const char *) offered; /* names that the last function may have no use for */
    size_t workspace_bytes;
    bool copies;
} exporter;

/* The name becomes source, so it must be no more than a name. */
static wf_status check_name(const char *name)
{
    static const char taken[] =
        " auto bool break case char const continue default do double else enum extern false float "
        "for goto if inline int long main register restrict return short signed sizeof static "
        "struct switch true typedef union unsigned void volatile while ";
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const size_t length = strspn(name, allowed);
    if (name[length] != '\0' || length > LONGEST_NAME || length == 0 ||
        strchr("0123456789_", *name))
        return error_set(WF_ERROR_ARGUMENT,
                         "export: a name has up to %d letters, digits and underscores, and begins "
                         "with a letter",
                         LONGEST_NAME);
    /* The headers' types end in _t, and their macros have no small letter. */
    bool is_taken = (length > 2 && strcmp(name + length - 2, "_t") == 0) ||
                    !strpbrk(name, "abcdefghijklmnopqrstuvwxyz");
    for (const char *found = taken; (found = strstr(found + 1, name));)
        is_taken |= found[-1] == ' ' && found[length] == ' ';
    return is_taken
               ? error_set(WF_ERROR_ARGUMENT,
                           "export: the name %s could be a keyword, a type or a macro of C's", name)
               : WF_OK;
}

static wf_status check_steps(exporter *job)
{
    for (size_t at = 0; at < job->planned->steps.count; at++) {
        const program_step *each = &job->planned->steps.items[at];
        if (each->kind == PROGRAM_EXTERNAL)
            return error_set(WF_ERROR_UNAVAILABLE,
                             "export: the function calls one of yours, through wf_external");
        if (each->kind == PROGRAM_DEVICE && each->action.kind == STEP_CALL)
            return error_set(WF_ERROR_UNAVAILABLE,
                             "export: %s needs a library, and the file may "
                             "use none%s",
                             each->action.call.site->descriptor->name,
                             device_target(job->function->context->device)
                                 ? "; on the interp device, more is done by generated kernels"
                                 : "");
        job->copies |= each->kind == PROGRAM_DEVICE && each->action.kind == STEP_COPY;
    }
    return WF_OK;
}

/* A captured array becomes a constant list. */
static wf_status add_constant(exporter *job, size_t captured, freestanding_argument *slot)
{
    arena *scratch = job->file.scratch;
    const node *array = job->function->captured.items[captured];
    const size_t size = wf_dtype_size(array->dtype);
    if (array->size == 0)
        return WF_OK;
    char *elements = arena_allocate(scratch, (size_t)array->size, size);
    TRY(buffer_download(elements, job->function->captured_data.items[captured]));
    slot->expression = arena_print(scratch, "%s_array%zu_values", job->file.name, captured + 1);
    LIST_PUSH(scratch, job->offered, slot->expression);
    /* A constant list cannot hold a NaN or an infinity but as bits. */
    bool is_plain = true;
    for (int64_t at = 0; dtype_is_float(array->dtype) && at < array->size; at++)
        is_plain &= isfinite(scalar_load(array->dtype, elements, at).real) != 0;
    const wf_dtype type = is_plain ? array->dtype : dtype_unsigned_of((int)size);
    text_print(&job->out, "static const %s %s[%" PRId64 "] = {", freestanding_type(type),
               slot->expression, array->size);
    for (int64_t at = 0; at < array->size; at++) {
        uint64_t bits = 0;
        memcpy(&bits, elements + (size_t)at * size, size);
        text_print(&job->out, "%s%s%s", at % IN_A_LINE ? " " : "\n    ",
                   freestanding_constant(&job->file, type, bits),
                   at + 1 < array->size ? "," : "};\n\n");
    }
    if (!is_plain)
        slot->expression = arena_print(scratch, "(const void *)%s", slot->expression);
    return WF_OK;
}

/* In the order of call_list_inputs. */
static wf_status name_inputs(exporter *job)
{
    const wf_function *function = job->function;
    const int32_t *input = job->planned->inputs.items;
    for (size_t at = 0; at < function->argument_count; at++)
        if (!function->arguments[at].is_number)
            job->slots[*input++].expression = arena_print(job->file.scratch, "arguments[%zu]", at);
    for (size_t at = 0; at < function->captured_data.count; at++)
        if (function->captured_data.items[at])
            TRY(add_constant(job, at, &job->slots[*input++]));
    const freestanding_argument *numbers = export_numbers(function, &job->file, &job->body);
    for (size_t at = 0; at < function->numbers.count; at++)
        if (function->numbers.items[at].is_passed)
            job->slots[*input++] = numbers[at];
    return WF_OK;
}

static wf_status name_slots(exporter *job)
{
    const program *planned = job->planned;
    arena *scratch = job->file.scratch;
    size_t *offsets = ARENA_NEW(scratch, size_t, planned->places.count);
    for (size_t at = 0; at < planned->places.count; at++) {
        offsets[at] = job->workspace_bytes;
        job->workspace_bytes += (planned->places.items[at] + WORKSPACE_ALIGNMENT - 1) /
                                WORKSPACE_ALIGNMENT * WORKSPACE_ALIGNMENT;
    }
    job->slots = ARENA_NEW(scratch, freestanding_argument, planned->values.count);
    for (size_t at = 0, buffers = 0; at < planned->values.count; at++) {
        const program_value *each = &planned->values.items[at];
        job->slots[at].word = each->number;
        if (each->place == NO_PLACE)
            continue;
        job->slots[at].expression = arena_print(scratch, "buffer%zu", buffers++);
        text_print(&job->body, "    void *%s = (char *)workspace + %zu;\n",
                   job->slots[at].expression, offsets[each->place]);
    }
    for (size_t at = 0; at < planned->outputs.count; at++)
        job->slots[planned->outputs.items[at]].expression =
            arena_print(scratch, "results[%zu]", at);
    return name_inputs(job);
}

/* The word of an empty array is 0, which C takes for a null pointer. */
static const char *spell(const exporter *job, int32_t slot)
{
    const freestanding_argument *known = &job->slots[slot];
    return known->expression ? known->expression
                             : arena_print(job->file.scratch, "%" PRId64, (int64_t)known->word);
}

#define LINE(job, depth, format, ...) \
    text_print(&(job)->body, "%*s" format "\n", 4 * (depth), "", __VA_ARGS__)

static void print_action(exporter *job, const device_step *action, int depth)
{
    if (action->kind == STEP_COPY) {
        LINE(job, depth, "%s_copy(%s, %s, %zu);", job->file.name, spell(job, action->copy.to),
             spell(job, action->copy.from), action->copy.bytes);
        return;
    }
    const kernel *description = action->kernel.description;
    freestanding_argument *arguments =
        ARENA_NEW(job->file.scratch, freestanding_argument, description->parameter_count);
    for (int32_t at = 0; at < description->parameter_count; at++) {
        const int32_t slot = action->kernel.arguments[at];
        arguments[at] = parameter_is_buffer(kernel_parameters(description)[at])
                            ? (freestanding_argument){.expression = spell(job, slot)}
                            : job->slots[slot];
    }
    text_print(&job->body, "%*s", 4 * depth, "");
    freestanding_call(&job->file, description, arguments, &job->body);
    text_append(&job->body, ";\n");
}

static void print_head(exporter *job, const program_loop *loop, int depth)
{
    const char *trips = spell(job, loop->trips);
    if (loop->going != NO_SLOT) {
        LINE(job, depth, "for (int32_t trip%d = 0; *(const uint8_t *)%s; trip%d++) {", depth,
             spell(job, loop->going), depth);
        LINE(job, depth + 1, "if (trip%d == %s)", depth, trips);
        LINE(job, depth + 2, "return %d;", EXPORT_TOO_MANY_TRIPS);
        return;
    }
    if (loop->remainder || loop->unrolled > 1)
        trips =
            arena_print(job->file.scratch, "(int32_t)%s %c %d", trips, loop->remainder ? '%' : '/',
                        loop->remainder ? loop->remainder : loop->unrolled);
    LINE(job, depth, "for (int32_t trip%d = 0; trip%d < %s; trip%d++) {", depth, depth, trips,
         depth);
}

/* Recurses as deep as loops nest. */
static void print_steps(exporter *job, const program_step *steps, int32_t count, int depth)
{
    for (const program_step *next = steps; next < steps + count; next += 1 + next->loop.length) {
        if (next->kind == PROGRAM_DEVICE) {
            print_action(job, &next->action, depth);
        } else if (next->kind == PROGRAM_LIMITED) {
            LINE(job, depth, "*(uint8_t *)%s = 0;", spell(job, next->loop.going));
            print_action(job, &next->action, depth);
            LINE(job, depth, "if (*(const uint8_t *)%s)", spell(job, next->loop.going));
            LINE(job, depth + 1, "return %d;", EXPORT_TOO_MANY_TRIPS);
        } else {
            print_head(job, &next->loop, depth);
            print_steps(job, next + 1, next->loop.length, depth + 1);
            for (int32_t at = 0; at < next->slot_count; at += 2) {
                const char *first = spell(job, next->slots[at]);
                const char *second = spell(job, next->slots[at + 1]);
                LINE(job, depth + 1, "void *earlier%d = %s;", at / 2, first);
                LINE(job, depth + 1, "%s = %s;", first, second);
                LINE(job, depth + 1, "%s = earlier%d;", second, at / 2);
            }
            LINE(job, depth, "%s", "}");
        }
    }
}

static bool is_fixed(const wf_function *function, size_t argument)
{
    bool found = false;
    for (size_t at = 0; at < function->guards.count; at++)
        found |= function->guards.items[at].is_fixed &&
                 (size_t)function->guards.items[at].argument == argument;
    return found;
}

static void print_heading(exporter *job, const char *macro)
{
    const wf_function *function = job->function;
    text *out = &job->out;
    text_append(out, "// Written by Weft. Arrays are row-major, and must not overlap.\n");
    for (size_t at = 0; at < function->argument_count + function->result_count; at++) {
        const bool is_result = at >= function->argument_count;
        text_print(out, "//   %s[%zu]  ", is_result ? "results" : "arguments",
                   is_result ? at - function->argument_count : at);
        function_print_argument(&function->arguments[at], out);
        text_append(out,
                    is_fixed(function, at) ? ", fixed at the value that it was compiled with" : "");
        text_append(out, "\n");
    }
    text_print(out, "//   workspace  %s bytes, aligned to %d\n\n%s\n", macro, WORKSPACE_ALIGNMENT,
               freestanding_preamble);
    if (job->copies)
        text_print(out,
                   "static void %s_copy(void *to, const void *from, uintptr_t bytes)\n{\n"
                   "    for (uintptr_t i = 0; i < bytes; i++) {\n"
                   "        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];\n"
                   "    }\n}\n\n",
                   job->file.name);
}

static void print_entry(exporter *job, const char *macro)
{
    static const char parameters[] =
        "(void *const *results, const void *const *arguments, void *workspace)";
    const char *name = job->file.name;
    text *out = &job->out;
    const char *body = text_view(&job->body);
    const bool can_fail = strstr(body, "return ");
    text_print(out, "#define %s %zu\n\n", macro, job->workspace_bytes);
    if (can_fail)
        text_print(
            out,
            "// Gives 0, or else leaves the results unfinished: %d if a number is out of range,\n"
            "// or %d if a `while` reached its limit.\nint %s_checked%s\n{\n",
            EXPORT_BAD_NUMBER, EXPORT_TOO_MANY_TRIPS, name, parameters);
    else
        text_print(out, "void %s%s\n{\n", name, parameters);
    for (int32_t at = 0; at < job->offered.count; at++)
        if (!strstr(body, job->offered.items[at]))
            text_print(out, "    (void)%s;\n", job->offered.items[at]);
    text_print(out, "%s%s}\n", body, can_fail ? "    return 0;\n" : "");
    if (can_fail)
        text_print(out, "\nvoid %s%s\n{\n    (void)%s_checked(results, arguments, workspace);\n}\n",
                   name, parameters, name);
}

static wf_status print_file(arena *scratch, void *job_pointer)
{
    exporter *job = job_pointer;
    job->file.scratch = scratch;
    char *macro = arena_print(scratch, "%s_WORKSPACE", job->file.name);
    for (char *each = macro; *each; each++)
        *each = (char)(*each >= 'a' ? *each - 'a' + 'A' : *each);
    LIST_PUSH(scratch, job->offered, "results");
    LIST_PUSH(scratch, job->offered, "arguments");
    LIST_PUSH(scratch, job->offered, "workspace");
    print_heading(job, macro);
    TRY(name_slots(job));
    print_steps(job, job->planned->steps.items, (int32_t)job->planned->steps.count, 1);
    print_entry(job, macro);
    return job->body.failed ? error_out_of_memory() : WF_OK;
}

static wf_status export_into(exporter *job, program_input_list *inputs)
{
    TRY(check_name(job->file.name));
    if (!job->function->is_callable)
        return error_set(WF_ERROR_ARGUMENT, "export: the function needs a placeholder that is not "
                                            "among its arguments, or a context with several ranks");
    const target bare = freestanding_target();
    program_request request;
    TRY(function_request_program(job->function, inputs, &request));
    request.device = &bare;
    TRY(program_create(&request, &job->planned));
    TRY(check_steps(job));
    return arena_run(print_file, job);
}

const char *wf_function_export(const wf_function *function, const char *name, wf_status *status)
{
    const char *result = NULL;
    wf_status outcome = function_check(function);
    if (outcome == WF_OK) {
        exporter job = {.function = function,
                        .file = {.name = name ? name : "weft_formula", .out = &job.out}};
        program_input_list inputs;
        STACK_INIT(inputs);
        const lent_options outer = trace_lend_options(function->options);
        outcome = inspect_finish(function->context, export_into(&job, &inputs), &job.out, &result);
        trace_lend_options(outer);
        STACK_FREE(inputs);
        text_free(&job.body);
        program_release(job.planned);
    }
    if (status)
        *status = outcome;
    return outcome == WF_OK ? result : wf_last_error();
}
