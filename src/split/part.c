#include "src/split/part.h"

#include "src/graph/array.h"
#include "src/graph/growth.h"
#include "src/graph/loan.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"
#include "src/graph/shape.h"
#include "src/split/evaluate.h"
#include "src/split/layout.h"
#include "src/split/proxy.h"
#include "support/hash.h"

#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

/* Takes over `work`. */
static wf_status create_divided(wf_context *context, const node_fields *fields, division work,
                                node **created)
{
    node *fresh = NULL;
    wf_status status = node_create_bare(context, fields, &fresh);
    if (status == WF_OK)
        status = layout_attach(fresh, work);
    else
        division_release(&work);
    if (status == WF_OK)
        *created = fresh;
    else
        node_release(fresh);
    return status;
}

/* An evaluated node that holds `local`, which may be an error. Takes over `work`, and `local`. */
static wf_status create_stored(wf_context *context, wf_dtype dtype, const wf_shape *shape,
                               division work, wf_array local, node **created)
{
    const node_fields fields = {.kind = NODE_BUFFER,
                                .dtype = dtype,
                                .rank = (int)shape->rank,
                                .extents = shape->extents,
                                .data = proxy_create(communicator_of(context), local)};
    const wf_status status = create_divided(context, &fields, work, created);
    buffer_release(fields.data);
    wf_release(local);
    return status;
}

wf_status part_admit_data(node *fresh)
{
    TRY(layout_attach(fresh, (division){0}));
    const node_fields same = {.kind = NODE_BUFFER,
                              .dtype = fresh->dtype,
                              .rank = fresh->rank,
                              .extents = fresh->extents,
                              .data = fresh->data};
    const wf_array local = scope_create_node(fresh->context->local, &same);
    buffer_release(fresh->data);
    fresh->data = proxy_create(communicator_of(fresh->context), local);
    wf_release(local);
    return WF_OK;
}

wf_status part_create_failed(wf_context *context, wf_status status, wf_dtype dtype,
                             const wf_shape *shape, node **created)
{
    return create_stored(context, dtype, shape, (division){0}, array_error(status), created);
}

static wf_status acquire(const char *caller, wf_array array, node **acquired)
{
    TRY(operand_node(caller, array, acquired));
    const wf_status status = communicator_check(caller, (*acquired)->context);
    if (status != WF_OK)
        node_release(*acquired);
    return status;
}

static bool is_placed_as(const node *array, const division *wanted)
{
    const division *rows = layout_division(array);
    if (!rows || !wanted->origin)
        return !rows && !wanted->origin;
    for (int rank = 0; rank < rows->origin->ranks; rank++)
        if (division_start(rows, rank) != division_start(wanted, rank))
            return false;
    return true;
}

/* The same values, divided by `work`, which it takes over. Gradients see a reshape. */
static wf_status place(node *source, division work, node **placed)
{
    if (is_placed_as(source, &work)) {
        division_release(&work);
        *placed = node_retain(source);
        return WF_OK;
    }
    growth_limit(source);
    const node_fields same = {.kind = NODE_RESHAPE,
                              .dtype = source->dtype,
                              .rank = source->rank,
                              .extents = source->extents,
                              .operands = {source}};
    TRY(create_divided(source->context, &same, work, placed));
    (*placed)->layout->is_placed = true;
    return WF_OK;
}

static wf_status check_first_axis(const char *caller, const node *array)
{
    const division *rows = layout_division(array);
    if (!rows || rows->axis == 0)
        return WF_OK;
    return error_set(WF_ERROR_SPLIT,
                     "%s: an array of shape %s is split between the ranks along axis %d, not its "
                     "first; move that axis to the front, or call wf_mpi_gather on it first",
                     caller, SHAPE_TEXT(array->rank, array->extents), rows->axis);
}

static wf_status split_evenly(node *source, node **placed)
{
    division work = {0};
    if (source->rank == 0)
        return error_set(WF_ERROR_SHAPE, "wf_mpi_split: the array has no axes");
    TRY(check_first_axis("wf_mpi_split", source));
    if (source->size > 0)
        TRY(division_create_even(communicator_of(source->context)->link.count, 0,
                                 source->extents[0], &work));
    return place(source, work, placed);
}

static wf_status replicate(node *source, node **placed)
{
    return place(source, (division){0}, placed);
}

static wf_array place_array(const char *caller, wf_array array,
                            wf_status (*arrange)(node *, node **))
{
    node *source, *placed = NULL;
    wf_status status = acquire(caller, array, &source);
    if (status != WF_OK)
        return array_error(status);
    status = arrange(source, &placed);
    node_release(source);
    return scope_adopt_node(status, placed);
}

wf_array part_split(wf_array array)
{
    return place_array("wf_mpi_split", array, split_evenly);
}

wf_array part_gather(wf_array array)
{
    return place_array("wf_mpi_gather", array, replicate);
}

wf_status part_split_like(node *array, const node *model, node **placed)
{
    const division *rows = layout_division(model);
    if (rows && !layout_division(array))
        return place(array, division_copy(rows), placed);
    *placed = node_retain(array);
    return WF_OK;
}

bool part_is_split(wf_array array)
{
    node *source;
    if (operand_node("wf_mpi_is_split", array, &source) != WF_OK)
        return false;
    const bool is_split = source->layout && layout_division(source) != NULL;
    node_release(source);
    return is_split;
}

typedef struct filling {
    npy_row_filler *fill;
    row_range rows;
    void *user;
} filling;

static wf_status fill_rows(void *destination, size_t bytes, void *user)
{
    const filling *job = user;
    return bytes > 0 ? job->fill(destination, job->rows.first, job->rows.count, job->user) : WF_OK;
}

wf_array part_from_filler(wf_context *context, wf_dtype dtype, wf_shape shape, int axis,
                          npy_row_filler *fill, void *user)
{
    const transport *link = &communicator_of(context)->link;
    division work;
    node *made = NULL;
    wf_status status = division_create_even(link->count, axis, shape.extents[axis], &work);
    if (status != WF_OK)
        return array_error(status);
    filling job = {fill, division_rows(&work, link->rank), user};
    wf_shape own = shape;
    own.extents[axis] = job.rows.count;
    const wf_array local = array_from_filler(context->local, dtype, own, fill_rows, &job);
    status = create_stored(context, dtype, &shape, work, local, &made);
    return scope_adopt_node(status, made);
}

static void add_counts(void *lower, const void *higher, const void *count)
{
    for (int rank = 1; rank <= *(const int *)count; rank++)
        ((int64_t *)lower)[rank] += ((const int64_t *)higher)[rank];
}

/* One collective tells every rank the rows of each, and whether the other extents agree. */
static wf_status collect_division(communicator *ranks, wf_dtype dtype, wf_shape shape,
                                  division *work)
{
    const int count = ranks->link.count;
    const size_t words = (size_t)count + 1;
    int64_t *blocks = calloc(2 * words, sizeof *blocks);
    char claim[HOOKS_CLAIM_BYTES] = "";
    allreduce job = {
        .bytes = words * sizeof *blocks, .combine = add_counts, .user = &count, .claim = claim};
    communicator_defer(ranks, blocks ? division_create(count, 0, 0, work) : error_out_of_memory());
    if (blocks && shape.rank > 0 && shape.rank <= WF_MAX_RANK) {
        snprintf(claim, sizeof claim, "gives wf_mpi_from_local %s %s", wf_dtype_name(dtype),
                 SHAPE_TEXT(shape.rank, shape.extents));
        blocks[1 + ranks->link.rank] = shape.extents[0];
        shape.extents[0] = dtype;
        blocks[0] = (int64_t)hash_bytes(shape.extents, (size_t)shape.rank * sizeof(int64_t));
        job.own = blocks;
        job.spare = blocks + words;
    }
    wf_status status = communicator_allreduce(ranks, &job);
    for (int rank = 1; status == WF_OK && work->origin && job.own && rank <= count; rank++) {
        work->origin->starts[rank] = work->extent += ((const int64_t *)job.own)[rank];
        if (work->extent > SHAPE_MAX_ELEMENTS)
            status = error_set(WF_ERROR_LIMIT, "wf_mpi_from_local: the rows are past the limit of "
                                               "2^56");
    }
    free(blocks);
    return status;
}

wf_array part_from_local(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data)
{
    wf_status status = communicator_check("wf_mpi_from_local", context);
    if (status != WF_OK)
        return array_error(status);
    const wf_array local =
        shape.rank == 0
            ? array_error(error_set(WF_ERROR_SHAPE, "wf_mpi_from_local: the shape has no axes"))
            : wf_from_host(context->local, dtype, shape, data);
    communicator_defer(communicator_of(context), wf_check(local));

    division work = {0};
    int64_t size = 0;
    status = collect_division(communicator_of(context), dtype, shape, &work);
    shape.extents[0] = work.extent;
    if (status == WF_OK)
        status = shape_size(shape.rank, shape.extents, &size);
    if (status != WF_OK || size == 0) {
        division_release(&work);
        wf_release(local);
        return status == WF_OK ? wf_zeros(context, dtype, shape) : array_error(status);
    }
    node *made = NULL;
    status = create_stored(context, dtype, &shape, work, local, &made);
    return scope_adopt_node(status, made);
}

static wf_status find_rows(const char *caller, const node *array, row_range *rows)
{
    if (array->rank == 0)
        return error_set(WF_ERROR_SHAPE, "%s: the array has no axes", caller);
    TRY(check_first_axis(caller, array));
    *rows = layout_division(array)
                ? division_rows(layout_division(array), communicator_of(array->context)->link.rank)
                : (row_range){0, array->extents[0]};
    return WF_OK;
}

wf_status part_find_rows(const char *caller, wf_array array, int64_t *first, int64_t *count)
{
    node *source;
    row_range rows = {0, 0};
    TRY(acquire(caller, array, &source));
    const wf_status status = find_rows(caller, source, &rows);
    node_release(source);
    if (status == WF_OK && first)
        *first = rows.first;
    if (status == WF_OK && count)
        *count = rows.count;
    return status;
}

wf_status part_secure(node *array)
{
    node *local = proxy_node(array->data);
    return local ? growth_evaluate(1, &(trace_root){.array = local})
                 : failure_report(proxy_array(array->data));
}

/* A GPU's rows pass through the host. */
static wf_status show_rows(node *array, wf_status (*visit)(const local_rows *, void *), void *user)
{
    TRY(part_secure(array));
    const division *rows = layout_division(array);
    buffer *data = node_data(array);
    local_rows own = {data->memory, data->bytes, 0};
    if (rows)
        own.bytes_before = node_bytes(array) / (size_t)rows->extent *
                           (size_t)division_start(rows, communicator_of(array->context)->link.rank);
    void *staging = NULL;
    wf_status status = WF_OK;
    if (!device_shares_host_memory(data->owner)) {
        own.data = staging = malloc(data->bytes + 1);
        status = staging ? buffer_download(staging, data) : error_out_of_memory();
    }
    if (status == WF_OK)
        status = visit(&own, user);
    free(staging);
    buffer_release(data);
    return status;
}

wf_status part_visit_rows(const char *caller, wf_array array,
                          wf_status (*visit)(const local_rows *rows, void *user), void *user)
{
    trace_root root = {0};
    TRY(acquire(caller, array, &root.array));
    wf_status status = check_first_axis(caller, root.array);
    if (status == WF_OK)
        status = split_evaluate(1, &root);
    if (status == WF_OK)
        status =
            communicator_agree(communicator_of(root.array->context),
                               show_rows(root.array, visit, user), node_bytes(root.array), NULL);
    node_release(root.array);
    return status;
}

static wf_status copy_out(const local_rows *rows, void *user)
{
    const message_buffer *destination = user;
    if (destination->length != rows->bytes)
        return error_set(WF_ERROR_ARGUMENT,
                         "wf_mpi_read_local: this rank's rows take %zu bytes, not %zu", rows->bytes,
                         destination->length);
    if (rows->bytes == 0)
        return WF_OK;
    if (!destination->bytes)
        return error_set(WF_ERROR_ARGUMENT, "wf_mpi_read_local: the destination is NULL");
    memmove(destination->bytes, rows->data, rows->bytes);
    return WF_OK;
}

wf_status part_read_rows(wf_array array, void *destination, size_t bytes)
{
    TRY(part_visit_rows("wf_mpi_read_local", array, copy_out,
                        &(message_buffer){NO_RANK, destination, bytes}));
    loans_overwritten(wf_context_of(array), destination, bytes);
    return WF_OK;
}
