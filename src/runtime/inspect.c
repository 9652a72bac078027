/* Showing what an evaluation would do, without doing it. */
#include "src/runtime/inspect.h"

#include "codegen/emit.h"
#include "src/graph/dot.h"
#include "src/graph/hooks.h"
#include "src/graph/roots.h"
#include "src/graph/scope.h"
#include "src/plan/explain.h"
#include "src/runtime/program.h"
#include "src/runtime/segments.h"
#include "support/float_mode.h"

#include <weft/weft.h>

typedef struct listing {
    wf_format format;
    target shown;
    plan *latest;
    explanation explained;
    STACK(plan *, 4) plans; /* for source, which is printed once the kernels have been counted */
} listing;

static wf_status plan_segment(const trace *segment, void *listing_pointer, double *peak_bytes)
{
    listing *state = listing_pointer;
    plan *made;
    TRY(plan_create(segment, &state->shown, &made));
    plan_release(state->latest);
    state->latest = made;
    *peak_bytes = made->peak_bytes;
    return WF_OK;
}

static wf_status list_segment(trace *segment, void *listing_pointer)
{
    listing *state = listing_pointer;
    if (state->format == WF_AS_PLAN)
        return explain_segment(&state->explained, segment, state->latest);
    if (!STACK_PUSH(state->plans, state->latest))
        return error_out_of_memory();
    state->latest = NULL;
    return WF_OK;
}

static wf_status print_step(wf_format format, const device_step *action, text *out)
{
    if (action->kind == STEP_KERNEL)
        return (format == WF_AS_ASM ? device_assembly : emit_source)(action->kernel.description,
                                                                     out);
    const char *summary = action->call.site->descriptor->summary;
    const bool is_small = summary[0] >= 'a' && summary[0] <= 'z';
    text_print(out, "%s%c%s.\n", inspect_line_prefix(format),
               is_small ? summary[0] - 'a' + 'A' : summary[0], summary + 1);
    return WF_OK;
}

static wf_status print_kernels(wf_format format, size_t count, plan *const *plans, text *out)
{
    const char *comment = inspect_line_prefix(format);
    int32_t total = 0, number = 0;
    for (size_t at = 0; at < count; at++)
        for (int32_t position = 0; position < plans[at]->step_count; position++)
            total += plans[at]->steps[position].action.kind != STEP_COPY;
    if (total == 0)
        text_print(out, "%sNo kernel: there is nothing left to compute.\n", comment);
    for (size_t at = 0; at < count; at++) {
        for (int32_t position = 0; position < plans[at]->step_count; position++) {
            const device_step *action = &plans[at]->steps[position].action;
            if (action->kind == STEP_COPY)
                continue;
            number++;
            if (total > 1)
                text_print(out, "%s%sKernel %d of %d\n", number > 1 ? "\n" : "", comment, number,
                           total);
            TRY(print_step(format, action, out));
        }
    }
    return WF_OK;
}

static listing begin_listing(wf_format format, const device *owner, text *out)
{
    language wanted = format == WF_AS_CUDA     ? LANGUAGE_CUDA
                      : format == WF_AS_OPENCL ? LANGUAGE_OPENCL
                      : format == WF_AS_GLSL   ? LANGUAGE_GLSL
                                               : LANGUAGE_LLVM;
    if (format == WF_AS_PLAN && device_target(owner))
        wanted = (language)device_target(owner)->language;
    else if (format == WF_AS_PLAN)
        text_append(out, "The interpreter runs one operation at a time. A CPU would run this.\n");
    return (listing){.format = format, .shown = device_target_for(owner, wanted)};
}

static wf_status finish_listing(listing *state, wf_status status, size_t count, plan *const *plans,
                                text *out)
{
    if (status == WF_OK && state->format == WF_AS_PLAN)
        explain_finish(&state->explained, out);
    else if (status == WF_OK)
        status = print_kernels(state->format, count, plans, out);
    explain_free(&state->explained);
    return status;
}

wf_status inspect_program(wf_format format, const program_request *wanted, text *out)
{
    program_request request = *wanted;
    listing state = begin_listing(format, request.context->device, out);
    request.device = &state.shown;
    request.explained = format == WF_AS_PLAN ? &state.explained : NULL;
    program *made = NULL;
    wf_status status = program_create(&request, &made);
    status = finish_listing(&state, status, made ? made->plans.count : 0,
                            made ? made->plans.items : NULL, out);
    program_release(made);
    return status;
}

/* A graph with loops in it is shown as the program that computes it all. */
static wf_status print_with_blocks(wf_format format, const root_list *roots, text *out)
{
    node_list results;
    STACK_INIT(results);
    if (!STACK_RESERVE(results, roots->arrays.count))
        return error_out_of_memory();
    for (size_t at = 0; at < roots->arrays.count; at++)
        node_list_add(&results, roots->arrays.items[at].array);
    program_snapshot whole;
    wf_status status = program_snapshot_begin(&whole, &results);
    if (status == WF_OK)
        status = inspect_program(format, &whole.request, out);
    program_snapshot_end(&whole);
    node_list_clear(&results);
    return status;
}

static wf_status print_trace(wf_format format, trace *captured, text *out)
{
    listing state = begin_listing(format, captured->context->device, out);
    STACK_INIT(state.plans);
    wf_status status = explain_begin_trace(&state.explained, captured);
    if (status == WF_OK)
        status = segments_run(captured, &(segment_runner){plan_segment, list_segment, &state});
    status = finish_listing(&state, status, state.plans.count, state.plans.items, out);
    plan_release(state.latest);
    while (state.plans.count > 0)
        plan_release(state.plans.items[--state.plans.count]);
    STACK_FREE(state.plans);
    return status;
}

static wf_status print_roots(wf_format format, const root_list *roots, text *out)
{
    if (format != WF_AS_DOT && roots->context->hooks)
        return roots->context->hooks->inspect(format, roots->arrays.count, roots->arrays.items,
                                              out);
    trace captured;
    wf_status status =
        trace_capture(&captured, TRACE_TO_LOOK, roots->arrays.count, roots->arrays.items);
    if (status == WF_OK && format == WF_AS_DOT)
        dot_print(&captured, out);
    else if (status == WF_OK)
        status = captured.has_block ? print_with_blocks(format, roots, out)
                                    : print_trace(format, &captured, out);
    trace_release(&captured);
    return status;
}

wf_status inspect_check_format(wf_format format)
{
    if (format == WF_AS_C)
        return error_set(WF_ERROR_ARGUMENT, "wf_inspect: only a function can be shown as C; make "
                                            "one with wf_compile or wf_function_make");
    return (unsigned)format > WF_AS_GLSL
               ? error_set(WF_ERROR_ARGUMENT, "wf_inspect: %d is not a format", (int)format)
               : WF_OK;
}

wf_status inspect_finish(wf_context *context, wf_status status, text *out, const char **result)
{
    holding owned = {.context = context};
    if (status == WF_OK)
        status = text_finish(out, &owned.string);
    text_free(out);
    TRY(status);
    *result = owned.string;
    const wf_array handle = scope_adopt(owned);
    return tag_kind_of(handle) == TAG_ERROR ? failure_report(handle) : WF_OK;
}

static wf_status inspect_roots(wf_format format, const root_list *roots, const char **result)
{
    TRY(inspect_check_format(format));
    if (!roots->context)
        return error_set(WF_ERROR_ARGUMENT, "wf_inspect: needs an array, not only numbers");
    text out = {0};
    return inspect_finish(roots->context, print_roots(format, roots, &out), &out, result);
}

const char *wf_inspect(wf_format format, size_t count, const wf_array *arrays, wf_status *status)
{
    root_list roots;
    const char *result = "";
    wf_status outcome = roots_acquire("wf_inspect", count, arrays, &roots);
    const float_mode mode = float_mode_enter();
    if (outcome == WF_OK)
        outcome = inspect_roots(format, &roots, &result);
    float_mode_leave(mode);
    roots_release(&roots);
    if (status)
        *status = outcome;
    return outcome == WF_OK ? result : wf_last_error();
}
