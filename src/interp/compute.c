#include "src/interp/compute.h"

#include "src/graph/shape.h"

#include <math.h>
#include <string.h>

typedef struct point {
    int64_t along[WF_MAX_RANK];
} point;

/* Steps to the next point in row-major order; false after the last. */
static bool advance(point *at, int rank, const int64_t *extents)
{
    for (int axis = rank - 1; axis >= 0; axis--) {
        if (++at->along[axis] < extents[axis])
            return true;
        at->along[axis] = 0;
    }
    return false;
}

/* Where `array`, broadcast to a space of rank `rank`, keeps the element for a point. */
static int64_t position_of(const dense *array, int rank, const point *at)
{
    int64_t position = 0;
    for (int axis = 0; axis < array->rank; axis++)
        if (array->extents[axis] > 1)
            position = position * array->extents[axis] + at->along[axis + rank - array->rank];
    return position;
}

static scalar element_at(const dense *array, int rank, const point *at)
{
    return scalar_load(array->dtype, array->elements, position_of(array, rank, at));
}

static void put(const dense *array, int64_t position, scalar value)
{
    scalar_store(array->dtype, array->elements, position, value);
}

static int64_t viewed_position(const dense *source, const int64_t *attributes, const point *at)
{
    point inside;
    for (int axis = 0; axis < source->rank; axis++) {
        const view_axis rule = view_axis_at(attributes, axis);
        const int64_t extent = source->extents[axis];
        int64_t along = rule.offset + (rule.axis < 0 ? 0 : rule.step * at->along[rule.axis]);
        if (rule.mode == VIEW_WRAP)
            along %= extent;
        else if (rule.mode == VIEW_CLAMP)
            along = along < 0 ? 0 : along >= extent ? extent - 1 : along;
        inside.along[axis] = along;
    }
    return position_of(source, source->rank, &inside);
}

/* `portable` may be NULL. */
static scalar map_at(operation which, const portable_operation *portable, const dense *operands,
                     const dense *result, const point *at)
{
    const int arity = operation_table[which].arity;
    scalar values[NODE_MAX_OPERANDS] = {{0}};
    for (int each = 0; each < arity; each++)
        values[each] = element_at(&operands[each], result->rank, at);
    if (portable)
        return portable_evaluate(portable, values);
    if (which == OP_CAST)
        return scalar_cast(operands[0].dtype, result->dtype, values[0]);
    return operation_evaluate(which, operands[arity - 1].dtype, values);
}

/* Whether `value` displaces `best` in argmin or argmax, given that it comes later. */
static bool displaces(operation which, wf_dtype dtype, scalar value, scalar best)
{
    if (dtype_is_float(dtype) && isnan(value.real))
        return !isnan(best.real);
    const scalar pair[] = {value, best};
    return operation_evaluate(which == OP_ARGMIN ? OP_LESS : OP_GREATER, dtype, pair).natural;
}

/* A total so far. A float sum is kept wide enough that the order of its terms does not show. */
typedef struct running {
    scalar total;
    long double exact;
} running;

static void accumulate(operation which, wf_dtype dtype, running *into, scalar value)
{
    if (which == OP_ADD && dtype_is_float(dtype))
        into->total.real = (double)(into->exact += value.real);
    else
        into->total = operation_evaluate(which, dtype, (const scalar[]){into->total, value});
}

static scalar reduce_at(operation which, const int64_t *windows, const dense *operands,
                        const point *corner)
{
    const dense *source = &operands[0];
    running so_far = {reduction_identity(which, source->dtype), 0};
    scalar found = {0};
    point step = {{0}};
    bool first = true;
    do {
        point at;
        for (int axis = 0; axis < source->rank; axis++)
            at.along[axis] = corner->along[axis] * windows[axis] + step.along[axis];
        const scalar value = element_at(source, source->rank, &at);
        if (!reduction_finds_position(which)) {
            accumulate(which, source->dtype, &so_far, value);
        } else if (first || displaces(which, source->dtype, value, so_far.total)) {
            so_far.total = value;
            found = element_at(&operands[1], source->rank, &at);
        }
        first = false;
    } while (advance(&step, source->rank, windows));
    return reduction_finds_position(which) ? found : scalar_narrow(source->dtype, so_far.total);
}

static void write_scan(operation which, int axis, const dense *source, const dense *result)
{
    const wf_dtype dtype = source->dtype;
    const int64_t length = source->extents[axis];
    const int64_t inner = extents_product(source->extents, axis + 1, source->rank);
    for (int64_t line = 0; line < source->size / length; line++) {
        running so_far = {reduction_identity(which, dtype), 0};
        for (int64_t along = 0; along < length; along++) {
            const int64_t position = (line / inner * length + along) * inner + line % inner;
            accumulate(which, dtype, &so_far, scalar_load(dtype, source->elements, position));
            put(result, position, scalar_narrow(dtype, so_far.total));
        }
    }
}

static scalar strided_at(const int64_t *layout, const dense *source, int rank, const point *at)
{
    int64_t position = layout[0];
    for (int axis = 0; axis < rank; axis++)
        position += layout[axis + 1] * at->along[axis];
    return scalar_load(source->dtype, source->elements, position);
}

/* The position of `at`, once an index has replaced its coordinate along the axis. */
static int64_t indexed_position(const dense *array, const dense *indices, int64_t axis, point at)
{
    at.along[axis] = element_at(indices, array->rank, &at).integer;
    return position_of(array, array->rank, &at);
}

static scalar value_at(node_kind kind, operation which, const int64_t *attributes,
                       const dense *operands, const dense *result, const point *at)
{
    switch (kind) {
    case NODE_INDEX:
        return (scalar){.integer = at->along[0]};
    case NODE_MAP:
        return map_at(which, NULL, operands, result, at);
    case NODE_VIEW:
        return scalar_load(result->dtype, operands[0].elements,
                           viewed_position(&operands[0], attributes, at));
    case NODE_GATHER:
        return scalar_load(result->dtype, operands[0].elements,
                           indexed_position(&operands[0], &operands[1], attributes[0], *at));
    case NODE_STRIDED:
        return strided_at(attributes, &operands[0], result->rank, at);
    case NODE_REDUCE:
        return reduce_at(which, attributes, operands, at);
    default:
        return scalar_decode(result->dtype, (uint64_t)attributes[0]);
    }
}

static void write_update(node_kind kind, operation which, const int64_t *attributes,
                         const dense *operands, const dense *result)
{
    const dense *values = &operands[1];
    point at = {{0}};
    do {
        const scalar value = element_at(values, values->rank, &at);
        if (kind == NODE_UPDATE) {
            put(result, viewed_position(result, attributes, &at), value);
            continue;
        }
        if (element_at(&operands[2], result->rank, &at).integer < 0)
            continue;
        const int64_t position = indexed_position(result, &operands[2], attributes[0], at);
        const scalar pair[] = {scalar_load(result->dtype, result->elements, position), value};
        put(result, position,
            which == OP_REPLACE ? value : operation_evaluate(which, result->dtype, pair));
    } while (advance(&at, values->rank, values->extents));
}

void compute_node(node_kind kind, operation which, const int64_t *attributes, const dense *operands,
                  const dense *result)
{
    if (kind == NODE_RESHAPE || node_kind_is_update(kind)) {
        memcpy(result->elements, operands[0].elements,
               (size_t)result->size * wf_dtype_size(result->dtype));
        if (kind != NODE_RESHAPE)
            write_update(kind, which, attributes, operands, result);
        return;
    }
    if (kind == NODE_SCAN) {
        write_scan(which, (int)attributes[0], &operands[0], result);
        return;
    }
    point at = {{0}};
    for (int64_t position = 0; position < result->size; position++) {
        put(result, position, value_at(kind, which, attributes, operands, result, &at));
        advance(&at, result->rank, result->extents);
    }
}

typedef struct map_job {
    operation which;
    const dense *operands, *result;
} map_job;

static wf_status map_portably(arena *scratch, void *job_pointer)
{
    const map_job *job = job_pointer;
    const dense *result = job->result,
                *last = &job->operands[operation_table[job->which].arity - 1];
    const portable_operation *portable =
        portable_prepare(scratch, job->which, last->dtype, result->dtype);
    point at = {{0}};
    for (int64_t position = 0; position < result->size; position++) {
        put(result, position, map_at(job->which, portable, job->operands, result, &at));
        advance(&at, result->rank, result->extents);
    }
    return WF_OK;
}

wf_status compute_portable_map(operation which, const dense *operands, const dense *result)
{
    return arena_run(map_portably, &(map_job){which, operands, result});
}
