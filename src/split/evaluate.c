/* Running a rank's plan, or showing it.
 *
 * A global node takes its local one before the kernels run, and lets go of its operands. So an
 * update can be made in place, and the global graph changes alike on a rank whose kernels fail. */
#include "src/split/evaluate.h"

#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/graph/operand.h"
#include "src/graph/shape.h"
#include "src/runtime/inspect.h"
#include "src/runtime/segments.h"
#include "src/split/collective.h"
#include "src/split/halo.h"
#include "src/split/local.h"
#include "src/split/part.h"
#include "src/split/proxy.h"
#include "support/hash.h"

#include <weft/weft.h>

/* Work this deep is stored if a later superstep needs it too. Less is done again. */
enum { DEPTH_WORTH_STORING = 8 };

/* Each failed step that piles up makes a new kernel to compile. */
enum { MOST_FAILED_DEPTH = 8 };

typedef struct evaluation {
    trace *global; /* one segment */
    bool is_long;  /* there may be others */
    rank_plan plan;
    text *shown; /* NULL to run */
    wf_format format;
} evaluation;

static void hint_at_later_use(const region *built)
{
    node *local;
    if (!size_is_storable(built->array->size, built->array->footprint) ||
        operand_node("split", built->local, &local) != WF_OK)
        return;
    if (atomic_load(&local->depth) >= DEPTH_WORTH_STORING)
        atomic_fetch_add(&local->handles[HANDLE_KEPT], 1);
    node_release(local);
}

static wf_array compute(const rank_plan *plan, const region *wanted, bool extreme)
{
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, local_compute(plan, wanted, extreme));
}

static void build(const halos *arrived, region *wanted)
{
    if (wanted->source == REGION_STORED)
        return;
    if (wanted->source != REGION_COMPUTED) {
        const wf_scope scope = wf_scope_begin();
        wanted->local = wf_scope_return(scope, halos_assemble(arrived, wanted));
        return;
    }
    wanted->local = compute(arrived->plan, wanted, false);
    if (wanted->combines && reduction_finds_position((operation)wanted->array->operation))
        wanted->extreme = compute(arrived->plan, wanted, true);
    if (!wanted->is_stored && wanted->needed > wanted->superstep)
        hint_at_later_use(wanted);
}

/* A local node is lazy if its kernels have failed. Once several have piled up, they get one more
 * try, and then what is built on them is an error. */
static wf_array take_stored(const evaluation *job, const region *wanted)
{
    const node *array = wanted->array;
    const buffer *proxy = job->global->items.items[wanted->position].data;
    if (!proxy) /* an earlier segment's result, in a plan that is only shown */
        return local_placeholder(job->plan.ranks, array->dtype,
                                 local_shape(array, rank_plan_rows(&job->plan, wanted).count));
    const node *local = proxy_node(proxy);
    const bool is_overdue = local && !job->shown && atomic_load(&local->depth) > MOST_FAILED_DEPTH;
    const wf_array stored = proxy_array(proxy);
    const wf_status status = is_overdue ? WF_EVAL(stored) : WF_OK;
    return status == WF_OK ? stored : array_error(status);
}

/* In a long graph, a node that the caller can still reach stays lazy unless it is asked for or
 * kept, as it would in one process. Otherwise a loop whose temporaries are all still in scope would
 * keep an array for every halo exchange. */
static bool is_committed(const evaluation *job, const region *stored)
{
    const uint16_t flags = trace_record(job->global, (size_t)stored->position, NULL).flags;
    return !job->is_long || stored->array->layout->is_placed || !(flags & RECORD_EXTERNAL) ||
           (flags & (RECORD_ROOT | RECORD_KEPT));
}

static void commit(evaluation *job, const region *stored)
{
    if (!is_committed(job, stored)) {
        communicator_defer(job->plan.ranks, wf_check(stored->local));
        return;
    }
    job->global->items.items[stored->position].data = proxy_create(job->plan.ranks, stored->local);
    trace_commit(job->global, (size_t)stored->position);
}

/* Gives the number of roots, which have handles of their own. */
static size_t build_superstep(evaluation *job, int32_t superstep)
{
    rank_plan *plan = &job->plan;
    region *regions = plan->regions.items;
    for (region *each = regions; each < regions + plan->regions.count; each++)
        if (each->superstep == superstep && each->source == REGION_STORED)
            each->local = take_stored(job, each);
    halos arrived = halos_find(plan, superstep);
    if (job->shown)
        halos_explain(&arrived, inspect_line_prefix(job->format), job->shown);
    else
        halos_exchange(&arrived);
    size_t count = 0;
    for (int32_t at = 0; at < plan->order.count; at++) {
        region *each = &regions[plan->order.items[at]];
        if (each->superstep != superstep)
            continue;
        build(&arrived, each);
        if (each->is_stored && tag_kind_of(each->local) == TAG_HANDLE)
            plan->roots[count++] = array_temporary(each->local);
        if (tag_kind_of(each->extreme) == TAG_HANDLE)
            plan->roots[count++] = array_temporary(each->extreme);
    }
    halos_release(&arrived);
    return count;
}

/* Commits the superstep's split and replicated results, or else its totals, and lets go of what no
 * later superstep needs. */
static void settle(evaluation *job, int32_t superstep, bool totals)
{
    const rank_plan *plan = &job->plan;
    for (int32_t at = 0; at < plan->order.count; at++) {
        region *each = &plan->regions.items[plan->order.items[at]];
        if ((each->superstep != superstep && each->needed != superstep) || each->combines != totals)
            continue;
        if (each->superstep == superstep && each->is_stored && !job->shown)
            commit(job, each);
        if (each->needed == superstep)
            wf_release(each->local);
    }
}

/* An item that something else refers to stays, since a later segment may need its data. */
static void retire_items(evaluation *job, int32_t superstep)
{
    const rank_plan *plan = &job->plan;
    for (int32_t at = 0; at < plan->regions.count; at++) {
        const region *each = &plan->regions.items[at];
        if (plan->item_needed[each->position] + each->combines == superstep &&
            !(trace_record(job->global, (size_t)each->position, NULL).flags & RECORD_EXTERNAL))
            trace_retire(job->global, (size_t)each->position);
    }
}

static wf_status show_kernels(evaluation *job, int32_t superstep, size_t count)
{
    const rank_plan *plan = &job->plan;
    wf_status status = WF_OK;
    if (count > 0)
        text_print(job->shown, "%s\n", wf_inspect(job->format, count, plan->roots, &status));
    for (int32_t at = 0; at < plan->regions.count; at++) {
        region *each = &plan->regions.items[at];
        if (each->superstep == superstep && each->is_stored && each->needed > superstep &&
            !each->combines)
            each->local =
                local_placeholder(plan->ranks, each->array->dtype, wf_shape_of(each->local));
    }
    return status;
}

static wf_status run_superstep(evaluation *job, int32_t superstep)
{
    rank_plan *plan = &job->plan;
    const size_t count = build_superstep(job, superstep);
    settle(job, superstep, false);
    retire_items(job, superstep);
    if (job->shown) {
        TRY(show_kernels(job, superstep, count));
        collective_explain(plan, superstep, inspect_line_prefix(job->format), job->shown);
    } else {
        communicator_defer(plan->ranks, wf_eval(count, plan->roots));
        TRY(collective_run(plan, superstep));
    }
    for (size_t at = 0; at < count; at++)
        wf_release(plan->roots[at]);
    settle(job, superstep, true);
    return WF_OK;
}

static wf_status run_supersteps(arena *scratch, void *state)
{
    evaluation *job = state;
    rank_plan_create(scratch, job->global, &job->plan);
    const wf_scope scope = wf_scope_begin();
    growth_pauses++;
    wf_status status = WF_OK;
    for (int32_t superstep = 0; status == WF_OK && superstep < job->plan.superstep_count;
         superstep++)
        status = run_superstep(job, superstep);
    wf_scope_end(scope);
    growth_pauses--;
    return status;
}

static wf_status run_segment(trace *segment, void *job)
{
    ((evaluation *)job)->global = segment;
    return arena_run(run_supersteps, job);
}

static wf_status run_or_show(evaluation *job, size_t count, const trace_root *roots)
{
    trace whole;
    wf_status status = trace_capture(&whole, TRACE_TO_LOOK, count, roots);
    job->is_long = whole.is_long;
    if (status == WF_OK && whole.has_placeholder)
        status = trace_report_placeholder();
    if (status == WF_OK && trace_is_pending(&whole))
        status = segments_run(&whole, &(segment_runner){.run = run_segment, .user = job});
    else if (status == WF_OK && job->shown)
        text_print(job->shown, "%sThere is nothing left to compute.\n",
                   inspect_line_prefix(job->format));
    trace_release(&whole);
    return status;
}

wf_status split_evaluate(size_t count, const trace_root *roots)
{
    evaluation job;
    job.shown = NULL;
    return run_or_show(&job, count, roots);
}

wf_status split_inspect(wf_format format, size_t count, const trace_root *roots, text *out)
{
    const transport *link = &communicator_of(roots[0].array->context)->link;
    evaluation job = {.shown = out, .format = format};
    text_print(out, "%sRank %d of %d\n\n", inspect_line_prefix(format), link->rank, link->count);
    return run_or_show(&job, count, roots);
}

wf_status split_evaluate_to_read(const char *caller, wf_status status, size_t count,
                                 const trace_root *roots)
{
    communicator *ranks = communicator_of(roots[0].array->context);
    uint64_t subject = 0;
    for (size_t at = 0; at < count; at++) {
        TRY(layout_check_read(caller, roots[at].array));
        const uint64_t facts[] = {subject, node_bytes(roots[at].array)};
        subject = hash_bytes(facts, sizeof facts);
    }
    communicator_defer(ranks, status);
    TRY(split_evaluate(count, roots));
    for (size_t at = 0; at < count; at++)
        communicator_defer(ranks, part_secure(roots[at].array));
    return communicator_agree(ranks, WF_OK, subject, NULL);
}
