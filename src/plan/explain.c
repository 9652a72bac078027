#include "src/plan/explain.h"

#include "codegen/emit.h"
#include "src/graph/shape.h"

#include <inttypes.h>

static const char *const reasons[] = {
    [CUT_ASKED] = "asked for",
    [CUT_SEGMENT] = "stored because a long graph is cut here",
    [CUT_KEPT] = "stored because it is kept",
    [CUT_UNFUSED] = "stored because fusion is off",
    [CUT_PARTIAL] = "stored as partial results, so that a long reduction runs in parallel",
    [CUT_REPEATED] = "stored because computing it at each use would cost more",
    [CUT_PARALLEL] = "stored because the kernel that needs it has too little to run in parallel",
    [CUT_GATHERED] = "stored because a whole row reads it at a loaded index",
    [CUT_KERNEL_FULL] = "stored because the kernel that needs it is full",
    [CUT_UPDATE] = "stored because it is an update",
    [CUT_UPDATE_BASE] = "stored because it is about to be updated",
    [CUT_OVERLAP] = "stored because it is read from the elements that it will replace",
    [CUT_BEFORE_UPDATE] = "stored because it is read from an array that is about to be updated",
    [CUT_PRODUCT] = "stored because a library computes it",
    [CUT_FACTOR] = "stored because a library reads it"};

typedef struct explainer {
    const trace *segment;
    const plan *chosen;
    const explanation *earlier; /* the segments before this one */
    text *out;
} explainer;

static void explain_input(const explainer *state, int32_t entry)
{
    producer source = {0};
    wf_shape shape = {0};
    if ((size_t)entry < state->segment->items.count) {
        const int64_t *extents;
        const record described = trace_record(state->segment, (size_t)entry, &extents);
        shape = wf_shape_make(described.rank, extents);
        source = state->earlier->producers[state->segment->items.items[entry].origin];
    }
    for (int32_t step = 0; step < state->chosen->step_count; step++) {
        for (int32_t at = 0; at < state->chosen->steps[step].output_count; at++) {
            const plan_output *output = &state->chosen->steps[step].outputs[at];
            if (output->entry == entry) {
                source = (producer){state->earlier->kernel_count + step + 1, at};
                shape = output->shape;
            }
        }
    }
    text_append(state->out, SHAPE_TEXT(shape.rank, shape.extents));
    if (source.kernel > 0)
        text_print(state->out, ", out%d of kernel %d", source.output, source.kernel);
    text_append(state->out, "\n");
}

static void explain_buffers(const explainer *state, const plan_step *step)
{
    text *out = state->out;
    int inputs = 0, outputs = 0;
    for (int32_t at = 0; at < step->description->parameter_count; at++) {
        const kernel_parameter parameter = kernel_parameters(step->description)[at];
        const char *type = wf_dtype_name((wf_dtype)parameter.type);
        if (parameter.kind == PARAMETER_INPUT) {
            text_print(out, "  reads  in%d: %s ", inputs++, type);
            explain_input(state, (int32_t)step->bindings[at]);
        } else if (parameter.kind == PARAMETER_OUTPUT) {
            const plan_output *output = &step->outputs[outputs];
            text_print(out, "  writes out%d: %s %s, %s%s\n", outputs++, type,
                       SHAPE_TEXT(output->shape.rank, output->shape.extents),
                       reasons[output->reason],
                       output->reuses != NO_ENTRY      ? ", in place"
                       : output->starts_as != NO_ENTRY ? ", into a copy"
                                                       : "");
        }
    }
}

static void explain_schedule(const plan_step *step, text *out)
{
    const kernel *description = step->description;
    int lanes = 1;
    for (int32_t nest = 0; nest < description->nest_count; nest++)
        lanes = description->nests[nest].lanes > lanes ? description->nests[nest].lanes : lanes;
    text_print(out, "%" PRId64 " bytes, %d lane%s, %" PRId64 " %s%s", step->bytes, lanes,
               lanes == 1 ? "" : "s", step->tasks,
               target_is_gpu(&description->device) ? "group" : "task", step->tasks == 1 ? "" : "s");
    if (description->team > 1)
        text_print(out, ", teams of %d threads", description->team);
    text_append(out, "\n");
}

static void explain_product(const explainer *state, const plan_step *step)
{
    text *out = state->out;
    const char *type = wf_dtype_name(step->product.dtype);
    const wf_shape *shape = &step->outputs[0].shape;
    text_append(out, "a matrix product, by the vendor's library\n");
    for (int which = 0; which < 2; which++) {
        text_print(out, "  reads  in%d: %s ", which, type);
        explain_input(state, (int32_t)step->bindings[which]);
    }
    text_print(out, "  writes out0: %s %s, %s\n    out0 = in0%s @ in1%s\n", type,
               SHAPE_TEXT(shape->rank, shape->extents), reasons[step->outputs[0].reason],
               step->product.transposed[0] ? ".mT" : "", step->product.transposed[1] ? ".mT" : "");
}

static bool has_stand_in(const trace *captured)
{
    for (size_t at = 0; at < captured->items.count; at++)
        if (captured->items.items[at].array->role == ROLE_STAND_IN &&
            !captured->items.items[at].data)
            return true;
    return false;
}

static void note_producers(explanation *so_far, const trace *segment, const plan_step *step)
{
    so_far->kernel_count++;
    for (const plan_commit *each = step->commits; each < step->commits + step->commit_count; each++)
        for (int32_t at = 0; at < step->output_count; at++)
            if (step->outputs[at].entry == each->from)
                so_far->producers[segment->items.items[each->entry].origin] =
                    (producer){so_far->kernel_count, at};
}

wf_status explain_segment(explanation *so_far, const trace *segment, const plan *chosen)
{
    const explainer state = {segment, chosen, so_far, &so_far->kernels};
    so_far->has_stand_in |= has_stand_in(segment);
    for (int32_t number = 0; number < chosen->step_count; number++) {
        const plan_step *step = &chosen->steps[number];
        text_print(state.out, "\nkernel %d: ", so_far->kernel_count + number + 1);
        if (!step->description) {
            explain_product(&state, step);
            continue;
        }
        explain_schedule(step, state.out);
        explain_buffers(&state, step);
        TRY(emit_formula(step->description, "    ", state.out));
    }
    for (int32_t number = 0; number < chosen->step_count; number++)
        note_producers(so_far, segment, &chosen->steps[number]);
    return so_far->kernels.failed ? error_out_of_memory() : WF_OK;
}

void explain_finish(const explanation *whole, text *out)
{
    text_print(out, "%d kernel%s\n", whole->kernel_count, whole->kernel_count == 1 ? "" : "s");
    if (whole->has_stand_in)
        text_append(
            out, "No BLAS library was found, so a generated kernel does a large matrix product.\n");
    text_append(out, text_view(&whole->kernels));
}
