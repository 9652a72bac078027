/* A loop that is not one node. A `for` adds each trip to the graph, and a `while` evaluates each
 * trip to learn whether there is another. */
#include "src/graph/array.h"
#include "src/graph/block.h"
#include "src/graph/growth.h"
#include "src/graph/handle.h"
#include "src/graph/symbol.h"
#include "src/ops/carried.h"

#include <weft/weft.h>

enum { TRIPS_BETWEEN_EVALUATIONS = 1024, DEFAULT_MOST_TRIPS = 1000000 };

static wf_status evaluate(const carried_values *values)
{
    size_t count = 0;
    for (size_t at = 0; at < values->request->count; at++)
        if (tag_kind_of(values->now[at]) == TAG_HANDLE)
            values->next[count++] = values->now[at];
    const wf_status status = wf_eval(count, values->next);
    memset(values->next, 0, count * sizeof *values->next);
    return status;
}

static wf_status take_trip(carried_values *values, wf_array counter)
{
    TRY(carried_advance(values, counter));
    for (size_t at = 0; at < values->request->count; at++) {
        wf_release(values->now[at]);
        values->now[at] = values->next[at];
        values->next[at] = (wf_array){0};
    }
    return WF_OK;
}

static wf_status run_for(carried_values *values)
{
    const loop_request *request = values->request;
    int64_t trips;
    TRY(wf_read_int(loop_count_trips(request->start, request->stop, request->step), &trips));
    const wf_array start = symbol_read(request->start), step = symbol_read(request->step);
    for (int64_t trip = 0; trip < trips; trip++) {
        const int64_t outside = growth_largest_evaluated;
        growth_largest_evaluated = -1;
        TRY(take_trip(values, wf_add(start, wf_mul(wf_int(trip), step))));
        /* A body that evaluates would otherwise run all the trips before it each time. If the
         * values need a placeholder, they just stay lazy. */
        if (trip + 1 < trips &&
            (growth_largest_evaluated >= 0 || (trip + 1) % TRIPS_BETWEEN_EVALUATIONS == 0))
            (void)evaluate(values);
        if (outside > growth_largest_evaluated)
            growth_largest_evaluated = outside;
    }
    return WF_OK;
}

static wf_status is_going(carried_values *values, int64_t *going)
{
    TRY(evaluate(values));
    TRY(carried_test(values));
    const wf_scope scope = wf_scope_begin();
    const wf_status status = wf_read_int(symbol_is_number(values->condition)
                                             ? values->condition
                                             : wf_any(values->condition, WF_ALL_AXES, false),
                                         going);
    wf_scope_end(scope);
    return status;
}

static wf_status run_while(carried_values *values)
{
    const wf_context *context = values->request->context;
    const int64_t most = context ? context_option(context, WF_OPT_MAX_TRIPS) : DEFAULT_MOST_TRIPS;
    for (int64_t trip = 0;; trip++) {
        int64_t going = 0;
        TRY(is_going(values, &going));
        if (!going)
            return WF_OK;
        TRY(trip < most ? take_trip(values, wf_int(trip)) : loop_report_limit(most));
    }
}

/* Only a node that the loop has made is not yet shared. */
static void leave_remark(wf_array result, uint64_t newest_before, const char *remark)
{
    node *made = tag_kind_of(result) == TAG_HANDLE ? handle_node(result) : NULL;
    if (made && made->serial > newest_before && !made->remark)
        made->remark = remark;
    node_release(made);
}

wf_status loop_unroll(const loop_request *request, const char *remark, wf_array *results)
{
    node *mark = NULL;
    if (request->context)
        TRY(node_create_filled(request->context, WF_BOOL, 0, NULL, 0, true, &mark));
    carried_values values;
    const wf_scope scope = wf_scope_begin();
    wf_status status = carried_begin(&values, request);
    if (status == WF_OK)
        status = request->test ? run_while(&values) : run_for(&values);
    wf_scope_end(scope);
    for (size_t at = 0; status == WF_OK && at < request->count; at++) {
        results[at] = values.now[at];
        if (tag_kind_of(results[at]) != TAG_HANDLE)
            continue;
        leave_remark(results[at], mark ? mark->serial : UINT64_MAX, remark);
        status = wf_check(results[at] = array_temporary(results[at]));
    }
    carried_end(&values);
    node_release(mark);
    return status;
}
