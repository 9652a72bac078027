#include "src/split/halo.h"

#include "src/graph/array.h"
#include "src/graph/operand.h"
#include "src/graph/shape.h"
#include "src/split/local.h"

#include <inttypes.h>
#include <string.h>
#include <weft/weft.h>

enum { OUTGOING, INCOMING };

halos halos_find(const rank_plan *plan, int32_t superstep)
{
    halos found = {.plan = plan};
    for (int32_t at = 0; at < plan->transfers.count; at++)
        if (plan->transfers.items[at].superstep == superstep && found.count++ == 0)
            found.transfers = &plan->transfers.items[at];
    return found;
}

static const region *region_of(const halos *exchange, const transfer *each)
{
    return &exchange->plan->regions.items[each->region];
}

static size_t bytes_of(const halos *exchange, const transfer *each)
{
    return region_bytes(region_of(exchange, each), each->rows.count);
}

/* Leaves where each peer's bytes start, and after those the total. */
static const size_t *measure(const halos *exchange, int way)
{
    const int count = exchange->plan->ranks->link.count;
    size_t *offsets = exchange->plan->peer_offsets[way];
    memset(offsets, 0, ((size_t)count + 1) * sizeof *offsets);
    for (const transfer *each = exchange->transfers; each < exchange->transfers + exchange->count;
         each++)
        if (each->is_incoming == way)
            offsets[each->peer + 1] += bytes_of(exchange, each);
    for (int peer = 0; peer < count; peer++)
        offsets[peer + 1] += offsets[peer];
    return offsets;
}

/* Copies the rows that two row-major blocks of a split node have in common, which are `rows`. */
static void copy_rows(const node *array, row_range rows, char *to, row_range to_rows,
                      const char *from, row_range from_rows)
{
    const int axis = array->layout->work.axis;
    const int64_t row_bytes = need_row_size(array, axis) * dtype_bytes(dtype_real_of(array->dtype));
    const int64_t runs = extents_product(array->extents, 0, axis);
    for (int64_t run = 0; run < runs; run++)
        memcpy(to + (run * to_rows.count + rows.first - to_rows.first) * row_bytes,
               from + (run * from_rows.count + rows.first - from_rows.first) * row_bytes,
               (size_t)(rows.count * row_bytes));
}

static wf_status pack(const halos *exchange, const transfer *each, char *destination)
{
    const region *source = region_of(exchange, each);
    const row_range own = rank_plan_rows(exchange->plan, source);
    TRY(WF_EVAL(source->local));
    if (!device_shares_host_memory(source->array->context->device)) {
        const wf_scope scope = wf_scope_begin();
        const row_range rows = {each->rows.first - own.first, each->rows.count};
        const wf_status status =
            wf_read(local_slice(source->local, source->array->layout->work.axis, rows), destination,
                    bytes_of(exchange, each));
        wf_scope_end(scope);
        return status;
    }
    node *local;
    TRY(operand_node("split", source->local, &local));
    buffer *data = node_data(local);
    copy_rows(source->array, each->rows, destination, each->rows, data->memory, own);
    buffer_release(data);
    node_release(local);
    return WF_OK;
}

/* NULL if this rank cannot send its rows. */
static char *pack_all(const halos *exchange, size_t bytes)
{
    char *packed = malloc(bytes + 1);
    wf_status status = packed ? WF_OK : error_out_of_memory();
    for (const transfer *each = exchange->transfers;
         status == WF_OK && each < exchange->transfers + exchange->count && !each->is_incoming;
         each++)
        status = pack(exchange, each, packed + each->offset);
    if (status == WF_OK)
        return packed;
    communicator_defer(exchange->plan->ranks, status);
    free(packed);
    return NULL;
}

static message_buffer message_for(int peer, char *bytes, const size_t *offsets)
{
    return (message_buffer){peer, bytes ? bytes + offsets[peer] : NULL,
                            offsets[peer + 1] - offsets[peer]};
}

/* In round d every rank sends to the one d above it, so each send meets its receive. */
void halos_exchange(halos *exchange)
{
    if (exchange->count == 0)
        return;
    communicator *ranks = exchange->plan->ranks;
    const int count = ranks->link.count, own = ranks->link.rank;
    const size_t *outgoing = measure(exchange, OUTGOING), *incoming = measure(exchange, INCOMING);
    char *packed = pack_all(exchange, outgoing[count]);
    exchange->received = malloc(incoming[count] + 1);
    if (!exchange->received)
        exchange->failure = array_error(error_out_of_memory());
    for (int distance = 1; distance < count; distance++) {
        const int to = (own + distance) % count, from = (own + count - distance) % count;
        if (!communicator_sendrecv(ranks, message_for(to, packed, outgoing),
                                   message_for(from, exchange->received, incoming)) &&
            tag_kind_of(exchange->failure) == TAG_NONE)
            exchange->failure = array_error(
                error_set(WF_ERROR_SPLIT,
                          "this needs rows from rank %d, which had failed to make them", from));
    }
    free(packed);
}

void halos_explain(halos *exchange, const char *prefix, text *out)
{
    exchange->is_shown = true;
    const size_t *offsets[] = {measure(exchange, OUTGOING), measure(exchange, INCOMING)};
    for (const transfer *each = exchange->transfers; each < exchange->transfers + exchange->count;
         each++) {
        const size_t *own = offsets[each->is_incoming] + each->peer;
        const node *array = region_of(exchange, each)->array;
        if (each->offset == own[0])
            text_print(out, "%smessage: %s %zu bytes %s rank %d\n", prefix,
                       each->is_incoming ? "receive" : "send", own[1] - own[0],
                       each->is_incoming ? "from" : "to", each->peer);
        text_print(out, "%s  rows %" PRId64 ":%" PRId64 " along axis %d of %s %s\n", prefix,
                   each->rows.first, each->rows.first + each->rows.count, array->layout->work.axis,
                   wf_dtype_name(array->dtype), SHAPE_TEXT(array->rank, array->extents));
    }
    if (exchange->count > 0)
        text_append(out, "\n");
}

/* Rows of a region that follow each other, and all come from other ranks. */
typedef struct remote_run {
    const halos *exchange;
    const region *wanted;
    row_range rows;
} remote_run;

static wf_status unpack(void *destination, size_t bytes, void *user)
{
    (void)bytes;
    const remote_run *run = user;
    const halos *exchange = run->exchange;
    const node *array = run->wanted->array;
    for (row_range rest = run->rows, rows; rest.count > 0;) {
        const int64_t done = run->rows.count - rest.count;
        const int owner = division_take(&array->layout->work, &rest, &rows);
        const transfer *each = exchange->transfers;
        while (!each->is_incoming || each->peer != owner ||
               each->region != run->wanted->operands[0] ||
               each->rows.first + each->rows.count <= rows.first)
            each++;
        copy_rows(array, rows, destination, (row_range){rows.first - done, run->rows.count},
                  exchange->received + each->offset, each->rows);
    }
    return WF_OK;
}

static wf_array take_remote(remote_run *run)
{
    const node *array = run->wanted->array;
    const wf_shape shape = local_shape(array, run->rows.count);
    if (run->exchange->is_shown)
        return local_placeholder(run->exchange->plan->ranks, array->dtype, shape);
    if (tag_kind_of(run->exchange->failure) == TAG_ERROR)
        return run->exchange->failure;
    return array_from_filler(array->context->local, array->dtype, shape, unpack, run);
}

/* Takes from the front of `rest` either this rank's own rows, or all up to those. */
static wf_array take_run(const halos *exchange, const region *wanted, row_range *rest)
{
    const division *rows = &wanted->array->layout->work;
    const region *source = &exchange->plan->regions.items[wanted->operands[0]];
    const row_range own = rank_plan_rows(exchange->plan, source);
    const int64_t first = rest->first % rows->extent;
    const bool is_own = first >= own.first && first < own.first + own.count;
    int64_t count = rest->count;
    if (own.count > 0 && own.count < rows->extent)
        count = rows_clamp(is_own ? own.first + own.count - first
                                  : (own.first + rows->extent - first) % rows->extent,
                           count);
    *rest = (row_range){first + count, rest->count - count};
    return is_own ? local_slice(source->local, rows->axis, (row_range){first - own.first, count})
                  : take_remote(&(remote_run){exchange, wanted, {first, count}});
}

wf_array halos_assemble(const halos *exchange, const region *wanted)
{
    const node *array = wanted->array;
    row_range rest = rank_plan_rows(exchange->plan, wanted);
    if (rest.count == 0)
        return wf_zeros(array->context->local, array->dtype, local_shape(array, 0));
    wf_array joined = take_run(exchange, wanted, &rest);
    while (rest.count > 0)
        joined = WF_CONCAT(array->layout->work.axis, joined, take_run(exchange, wanted, &rest));
    return joined;
}

void halos_release(halos *exchange)
{
    free(exchange->received);
}
