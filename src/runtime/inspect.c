/* Showing what an evaluation would do, without doing it. */
#include "src/runtime/inspect.h"

#include "codegen/emit.h"
#include "src/graph/dot.h"
#include "src/graph/hooks.h"
#include "src/graph/roots.h"
#include "src/graph/scope.h"
#include "src/plan/explain.h"
#include "src/runtime/segments.h"
#include "support/float_mode.h"

#include <weft/weft.h>

typedef struct listing {
    wf_format format;
    target shown;
    plan *latest;
    explanation explained;
    STACK(plan *, 4) plans; /* for source, which is printed once the kernels have been counted */
    int32_t kernel_count;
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
    for (int32_t at = 0; at < state->latest->step_count; at++)
        state->kernel_count += state->latest->steps[at].action.kind != STEP_COPY;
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

static wf_status print_kernels(const listing *state, text *out)
{
    const char *comment = inspect_line_prefix(state->format);
    if (state->kernel_count == 0)
        text_print(out, "%sNo kernel: there is nothing left to compute.\n", comment);
    int32_t number = 0;
    for (size_t at = 0; at < state->plans.count; at++) {
        const plan *each = state->plans.items[at];
        for (int32_t position = 0; position < each->step_count; position++) {
            const device_step *action = &each->steps[position].action;
            if (action->kind == STEP_COPY)
                continue;
            number++;
            if (state->kernel_count > 1)
                text_print(out, "%s%sKernel %d of %d\n", number > 1 ? "\n" : "", comment, number,
                           state->kernel_count);
            TRY(print_step(state->format, action, out));
        }
    }
    return WF_OK;
}

static wf_status print_plans(listing *state, trace *captured, text *out)
{
    if (!state->explained.producers)
        return error_out_of_memory();
    TRY(segments_run(captured, &(segment_runner){plan_segment, list_segment, state}));
    if (state->format != WF_AS_PLAN)
        return print_kernels(state, out);
    explain_finish(&state->explained, out);
    return WF_OK;
}

static wf_status print_trace(wf_format format, trace *captured, text *out)
{
    if (format == WF_AS_DOT) {
        dot_print(captured, out);
        return WF_OK;
    }
    const device *owner = captured->context->device;
    language wanted = format == WF_AS_CUDA     ? LANGUAGE_CUDA
                      : format == WF_AS_OPENCL ? LANGUAGE_OPENCL
                                               : LANGUAGE_LLVM;
    if (format == WF_AS_PLAN && device_target(owner))
        wanted = (language)device_target(owner)->language;
    else if (format == WF_AS_PLAN)
        text_append(out, "The interpreter runs one operation at a time. A CPU would run this.\n");
    listing state = {.format = format,
                     .shown = device_target_for(owner, wanted),
                     .explained.producers = calloc(captured->items.count, sizeof(producer))};
    STACK_INIT(state.plans);
    const wf_status status = print_plans(&state, captured, out);
    plan_release(state.latest);
    while (state.plans.count > 0)
        plan_release(state.plans.items[--state.plans.count]);
    STACK_FREE(state.plans);
    text_free(&state.explained.remarks);
    text_free(&state.explained.kernels);
    free(state.explained.producers);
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
    if (status == WF_OK)
        status = print_trace(format, &captured, out);
    trace_release(&captured);
    return status;
}

static wf_status inspect_roots(wf_format format, const root_list *roots, const char **result)
{
    if ((unsigned)format > WF_AS_ASM)
        return error_set(WF_ERROR_ARGUMENT, "wf_inspect: %d is not a format", (int)format);
    if (!roots->context)
        return error_set(WF_ERROR_ARGUMENT, "wf_inspect: needs an array, not only numbers");
    text out = {0};
    holding owned = {.context = roots->context};
    wf_status status = print_roots(format, roots, &out);
    if (status == WF_OK)
        status = text_finish(&out, &owned.string);
    text_free(&out);
    TRY(status);
    *result = owned.string;
    const wf_array handle = scope_adopt(owned);
    return tag_kind_of(handle) == TAG_ERROR ? failure_report(handle) : WF_OK;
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
