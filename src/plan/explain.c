#include "src/plan/explain.h"

#include "codegen/emit.h"
#include "src/graph/shape.h"

#include <inttypes.h>
#include <string.h>

static const char *const reasons[] = {
    [CUT_ASKED] = "asked for",
    [CUT_SEGMENT] = "stored because a long graph is cut here",
    [CUT_KEPT] = "stored because it is kept",
    [CUT_UNFUSED] = "stored because fusion is off",
    [CUT_PARTIAL] = "stored as partial results, so that a long reduction or scan runs in parallel",
    [CUT_PRIVATE_BINS] = "stored as private copies of the bins, so that a scatter runs in parallel",
    [CUT_REPEATED] = "stored because computing it at each use would cost more",
    [CUT_PARALLEL] = "stored because the kernel that needs it has too little to run in parallel",
    [CUT_GATHERED] = "stored because a whole row reads it at a loaded index",
    [CUT_SCAN] = "stored because it is a scan that is not read in its own order",
    [CUT_TILE] = "stored because it is a reduction that a stencil's tiles read",
    [CUT_PACKED] = "stored transposed, so that a product reads it in order",
    [CUT_TRANSPOSE] = "stored so that a transpose has a kernel of its own",
    [CUT_COLUMNS] = "stored so that a reduction down columns reads whole rows",
    [CUT_FLATTENED] = "stored because it is an update whose rows are read end to end",
    [CUT_KERNEL_FULL] = "stored because the kernel that needs it is full",
    [CUT_UPDATE] = "stored because it is an update",
    [CUT_UPDATE_BASE] = "stored because it is about to be updated",
    [CUT_OVERLAP] = "stored because it is read from the elements that it will replace",
    [CUT_BEFORE_UPDATE] = "stored because it is read from an array that is about to be updated",
    [CUT_CALL_RESULT] = "stored because a library computes it",
    [CUT_CALL_OPERAND] = "stored because a library reads it",
    [CUT_PASS] = "stored because it is one pass of a transform",
    [CUT_BLOCK] = "stored for a loop, or for the caller's own function",
    [CUT_CARRIED] = "a result of the loop inside the kernel"};

typedef struct explainer {
    const trace *segment;
    const plan *chosen;
    const explanation *earlier; /* the segments before this one */
    text *out;
} explainer;

/* A copy is told of with the update that follows it, and has no number of its own. */
static bool is_numbered(const plan_step *each)
{
    return each->action.kind != STEP_COPY;
}

static void explain_input(const explainer *state, int number, wf_dtype dtype, int32_t entry)
{
    producer source = {0};
    wf_shape shape = {0};
    if ((size_t)entry < state->segment->items.count) {
        const int64_t *extents;
        const record described = trace_record(state->segment, (size_t)entry, &extents);
        shape = wf_shape_make(described.rank, extents);
        if (dtype_is_complex(described.dtype))
            shape.extents[shape.rank++] = 2;
        source = state->earlier->producers[state->segment->items.items[entry].origin];
    }
    int32_t kernels = state->earlier->kernel_count;
    for (int32_t position = 0; position < state->chosen->step_count; position++) {
        const plan_step *each = &state->chosen->steps[position];
        kernels += is_numbered(each);
        for (int32_t at = 0; at < each->output_count; at++) {
            if (each->outputs[at].entry == entry) {
                source = (producer){kernels, at};
                shape = each->outputs[at].shape;
            }
        }
    }
    text_print(state->out, "  reads  in%d: %s %s", number, wf_dtype_name(dtype),
               SHAPE_TEXT(shape.rank, shape.extents));
    if (source.kernel > 0)
        text_print(state->out, ", out%d of kernel %d", source.output, source.kernel);
    text_append(state->out, "\n");
}

static void explain_output(const explainer *state, const plan_step *writer, int number,
                           wf_dtype dtype)
{
    const plan_output *output = &writer->outputs[number];
    const bool follows_copy =
        writer > state->chosen->steps && writer[-1].outputs == writer->outputs;
    text_print(
        state->out, "  writes out%d: %s %s, %s%s\n", number, wf_dtype_name(dtype),
        SHAPE_TEXT(output->shape.rank, output->shape.extents),
        reasons[output->reason == CUT_ASKED && state->earlier->is_for_block ? CUT_BLOCK
                                                                            : output->reason],
        output->reuses != NO_ENTRY ? ", in place"
        : follows_copy             ? ", into a copy"
                                   : "");
}

static void explain_launch(const kernel_step *launched, text *out)
{
    const kernel *description = launched->description;
    int lanes = 1;
    for (int32_t stage = 0; stage < description->stage_count; stage++)
        if (description->stages[stage].schedule.lanes > lanes)
            lanes = description->stages[stage].schedule.lanes;
    text_print(out, "%" PRId64 " bytes, %d lane%s, %" PRId64 " %s%s\n", launched->bytes, lanes,
               lanes == 1 ? "" : "s", launched->tasks,
               target_is_gpu(&description->device) ? "group" : "task",
               launched->tasks == 1 ? "" : "s");
}

static wf_status explain_kernel(const explainer *state, const plan_step *shown)
{
    const kernel_step *launched = &shown->action.kernel;
    explain_launch(launched, state->out);
    int inputs = 0, outputs = 0;
    uint64_t words[STEP_MAX_PARAMETERS] = {0};
    for (int32_t at = 0; at < launched->description->parameter_count; at++) {
        const kernel_parameter parameter = kernel_parameters(launched->description)[at];
        if (parameter.kind == PARAMETER_INPUT)
            explain_input(state, inputs++, (wf_dtype)parameter.type, launched->arguments[at]);
        else if (parameter.kind == PARAMETER_OUTPUT)
            explain_output(state, shown, outputs++, (wf_dtype)parameter.type);
        else if (parameter.type == TYPE_INDEX)
            words[at] =
                state->chosen->numbers[launched->arguments[at] - state->chosen->entry_count];
    }
    TRY(emit_formula(launched->description, "    ", state->out));
    text_append(state->out, "  schedule\n");
    return emit_schedule(launched->description, words, launched->tasks, state->out);
}

static void explain_call(const explainer *state, const plan_step *shown)
{
    const call_step *call = &shown->action.call;
    const call_site *site = call->site;
    text_print(state->out, "%s\n", site->descriptor->summary);
    for (int which = 0; which < site->descriptor->operand_count; which++)
        explain_input(state, which, site->operands[which].dtype, call->operands[which]);
    for (int which = 0; which < site->descriptor->result_count; which++)
        explain_output(state, shown, which, site->results[which].dtype);
    if (site->workspace_bytes > 0)
        text_print(state->out, "  uses   %zu bytes of workspace\n", site->workspace_bytes);
    text_append(state->out, "    ");
    site->descriptor->print(site, state->out);
    text_append(state->out, "\n");
}

static void note_remarks(explanation *so_far, const trace *segment)
{
    for (size_t at = 0; at < segment->items.count; at++) {
        const trace_item *item = &segment->items.items[at];
        const char *remark = item->array->remark;
        if (remark && !item->data && !strstr(text_view(&so_far->remarks), remark))
            text_print(&so_far->remarks, "%s\n", remark);
    }
}

static void note_producers(explanation *so_far, const trace *segment, const plan_step *done)
{
    so_far->kernel_count += is_numbered(done);
    for (int32_t commit = 0; commit < done->commit_count; commit++)
        for (int32_t at = 0; at < done->output_count; at++)
            if (done->outputs[at].entry == done->commits[commit].from)
                so_far->producers[segment->items.items[done->commits[commit].entry].origin] =
                    (producer){so_far->kernel_count, at};
}

wf_status explain_begin_trace(explanation *so_far, const trace *whole)
{
    free(so_far->producers);
    so_far->producers = calloc(whole->items.count, sizeof *so_far->producers);
    return so_far->producers ? WF_OK : error_out_of_memory();
}

void explain_free(explanation *ended)
{
    text_free(&ended->remarks);
    text_free(&ended->kernels);
    free(ended->producers);
}

wf_status explain_segment(explanation *so_far, const trace *segment, const plan *chosen)
{
    const explainer state = {segment, chosen, so_far, &so_far->kernels};
    const plan_step *end = chosen->steps + chosen->step_count;
    note_remarks(so_far, segment);
    int32_t number = so_far->kernel_count;
    for (const plan_step *each = chosen->steps; each < end; each++) {
        if (is_numbered(each))
            text_print(state.out, "\nkernel %d: ", ++number);
        if (each->action.kind == STEP_KERNEL)
            TRY(explain_kernel(&state, each));
        else if (each->action.kind == STEP_CALL)
            explain_call(&state, each);
    }
    for (const plan_step *each = chosen->steps; each < end; each++)
        note_producers(so_far, segment, each);
    return so_far->kernels.failed || so_far->remarks.failed ? error_out_of_memory() : WF_OK;
}

void explain_finish(const explanation *whole, text *out)
{
    text_print(out, "%d kernel%s\n", whole->kernel_count, whole->kernel_count == 1 ? "" : "s");
    text_append(out, text_view(&whole->remarks));
    text_append(out, text_view(&whole->kernels));
}
