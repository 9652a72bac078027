#include "src/split/collective.h"

#include "src/graph/shape.h"
#include "src/split/local.h"
#include "support/float_mode.h"
#include "support/hash.h"

#include <math.h>
#include <weft/weft.h>

/* One partial result, and where it lies in the message. */
typedef struct partial {
    const rank_plan *plan;
    int32_t superstep, cursor;
    region *source;
    size_t offset, extreme_offset, end;
} partial;

static partial before_first(const rank_plan *plan, int32_t superstep)
{
    return (partial){.plan = plan, .superstep = superstep, .end = sizeof(uint64_t)};
}

static size_t whole_words(size_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

/* 0 for all but argmin and argmax. */
static size_t extreme_bytes(const node *array)
{
    return reduction_finds_position(layout_combiner(array))
               ? (size_t)array->size * wf_dtype_size(array->operands[0]->dtype)
               : 0;
}

static bool advance(partial *at)
{
    while (at->cursor < at->plan->regions.count) {
        at->source = &at->plan->regions.items[at->cursor++];
        if (at->source->superstep != at->superstep || !at->source->combines)
            continue;
        at->offset = at->end;
        at->extreme_offset = at->offset + whole_words(node_bytes(at->source->array));
        at->end = at->extreme_offset + whole_words(extreme_bytes(at->source->array));
        return true;
    }
    return false;
}

/* The message's length, or 0 if there is none, and a digest of what it holds. */
static size_t measure(const rank_plan *plan, int32_t superstep, uint64_t *subject)
{
    size_t bytes = 0;
    *subject = 0;
    for (partial each = before_first(plan, superstep); advance(&each); bytes = each.end) {
        const node *array = each.source->array;
        const int64_t facts[] = {(int64_t)*subject, layout_combiner(array), array->dtype,
                                 array->size, array->layout->work.extent};
        *subject = hash_bytes(facts, sizeof facts);
    }
    return bytes;
}

static void combine_values(const node *array, void *lower, const void *higher)
{
    const operation which = layout_combiner(array);
    const wf_dtype dtype = array->dtype;
    if (which == OP_ADD && dtype == WF_F32) {
        for (int64_t at = 0; at < array->size; at++)
            ((float *)lower)[at] += ((const float *)higher)[at];
    } else if (which == OP_ADD && dtype == WF_F64) {
        for (int64_t at = 0; at < array->size; at++)
            ((double *)lower)[at] += ((const double *)higher)[at];
    } else {
        for (int64_t at = 0; at < array->size; at++) {
            const scalar pair[] = {scalar_load(dtype, lower, at), scalar_load(dtype, higher, at)};
            scalar_store(dtype, lower, at, operation_evaluate(which, dtype, pair));
        }
    }
}

/* NaN beats any number. */
static bool beats(operation which, wf_dtype dtype, scalar value, scalar other)
{
    if (dtype_is_float(dtype) && isnan(value.real))
        return !isnan(other.real);
    const scalar pair[] = {value, other};
    return operation_evaluate(which == OP_ARGMIN ? OP_LESS : OP_GREATER, dtype, pair).natural;
}

/* A tie goes to the lower position, which need not be the lower rank's. */
static void combine_positions(const partial *each, char *lower, const char *higher)
{
    const node *array = each->source->array;
    const operation which = layout_combiner(array);
    const wf_dtype dtype = array->operands[0]->dtype;
    for (int64_t at = 0; at < array->size; at++) {
        const scalar best = scalar_load(dtype, lower + each->extreme_offset, at);
        const scalar value = scalar_load(dtype, higher + each->extreme_offset, at);
        const scalar position = scalar_load(array->dtype, higher + each->offset, at);
        const bool is_earlier =
            position.integer < scalar_load(array->dtype, lower + each->offset, at).integer;
        if (is_earlier ? beats(which, dtype, best, value) : !beats(which, dtype, value, best))
            continue;
        scalar_store(dtype, lower + each->extreme_offset, at, value);
        scalar_store(array->dtype, lower + each->offset, at, position);
    }
}

static void combine(void *lower, const void *higher, const void *start)
{
    const float_mode mode = float_mode_enter();
    for (partial each = *(const partial *)start; advance(&each);) {
        if (extreme_bytes(each.source->array) > 0)
            combine_positions(&each, lower, higher);
        else
            combine_values(each.source->array, (char *)lower + each.offset,
                           (const char *)higher + each.offset);
    }
    float_mode_leave(mode);
}

static wf_status read_partials(partial each, char *message)
{
    while (advance(&each)) {
        const node *array = each.source->array;
        TRY(wf_read(each.source->local, message + each.offset, node_bytes(array)));
        if (extreme_bytes(array) > 0)
            TRY(wf_read(each.source->extreme, message + each.extreme_offset, extreme_bytes(array)));
    }
    return WF_OK;
}

static void replace(region *source, wf_array total)
{
    wf_release(source->local);
    wf_release(source->extreme);
    source->local = total;
}

wf_status collective_run(rank_plan *plan, int32_t superstep)
{
    uint64_t subject;
    const size_t bytes = measure(plan, superstep, &subject);
    if (bytes == 0)
        return WF_OK;
    const partial start = before_first(plan, superstep);
    uint64_t *blocks = calloc(2, bytes);
    allreduce job = {.bytes = bytes, .combine = combine, .user = &start};
    if (blocks) {
        blocks[0] = subject;
        job.own = blocks;
        job.spare = (char *)blocks + bytes;
    }
    communicator_defer(plan->ranks, blocks ? read_partials(start, job.own) : error_out_of_memory());
    const wf_status status = communicator_allreduce(plan->ranks, &job);
    for (partial each = start; status == WF_OK && advance(&each);) {
        const node *array = each.source->array;
        replace(each.source, wf_from_host(plan->ranks->local, array->dtype, node_shape(array),
                                          (char *)job.own + each.offset));
    }
    free(blocks);
    return status;
}

void collective_explain(rank_plan *plan, int32_t superstep, const char *prefix, text *out)
{
    uint64_t subject;
    const size_t bytes = measure(plan, superstep, &subject);
    if (bytes == 0)
        return;
    text_print(out, "%scollective: combine %zu bytes from each rank, and agree on errors\n", prefix,
               bytes);
    for (partial each = before_first(plan, superstep); advance(&each);) {
        const node *array = each.source->array;
        text_print(out, "%s  %s: %s %s\n", prefix, reduction_name(layout_combiner(array)),
                   wf_dtype_name(array->dtype), SHAPE_TEXT(array->rank, array->extents));
        replace(each.source, local_placeholder(plan->ranks, array->dtype, node_shape(array)));
    }
    text_append(out, "\n");
}
