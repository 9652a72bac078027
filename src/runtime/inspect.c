/* Showing what an evaluation would do, without doing it. */
#include "src/runtime/inspect.h"

#include "codegen/emit.h"
#include "src/graph/dot.h"
#include "src/graph/scope.h"
#include "src/plan/explain.h"
#include "src/runtime/roots.h"
#include "src/split/split.h"
#include "support/float_mode.h"

#include <weft/weft.h>

static wf_status print_kernels(wf_format format, const plan *chosen, text *out)
{
    const char *comment = inspect_line_prefix(format);
    if (chosen->step_count == 0)
        text_print(out, "%sNo kernel: there is nothing left to compute.\n", comment);
    for (int32_t step = 0; step < chosen->step_count; step++) {
        if (chosen->step_count > 1)
            text_print(out, "%s%sKernel %d of %d\n", step > 0 ? "\n" : "", comment, step + 1,
                       chosen->step_count);
        const kernel *description = chosen->steps[step].description;
        if (description)
            TRY((format == WF_AS_ASM ? device_assembly : emit_source)(description, out));
        else
            text_print(out, "%sA matrix product, by the vendor's library.\n", comment);
    }
    return WF_OK;
}

static wf_status print_trace(wf_format format, const trace *captured, text *out)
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
    const target shown = device_target_for(owner, wanted);
    plan *chosen;
    TRY(plan_create(captured, &shown, &chosen));
    const wf_status status = format == WF_AS_PLAN ? explain_plan(captured, chosen, out)
                                                  : print_kernels(format, chosen, out);
    cache_item_release(&chosen->item);
    return status;
}

static wf_status print_roots(wf_format format, const root_list *roots, text *out)
{
    if (format != WF_AS_DOT && split_applies(roots->context))
        return split_inspect(format, roots->arrays.count, roots->arrays.items, out);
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
