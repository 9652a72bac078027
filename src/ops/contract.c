/* Contractions: einsum, tensordot, trace and cross. Each pair of factors becomes one wf_matmul,
 * which chooses between a fused sum and a library. */
#include "src/ops/compose.h"

#include <inttypes.h>
#include <math.h>

/* The axes that "..." stands for come first, aligned at their end, and then A to Z and a to z. So
 * this is also the order of a result whose subscripts are left out. */
enum { LETTERS = 26, FIRST_LETTER = WF_MAX_RANK, LABELS = FIRST_LETTER + 2 * LETTERS };
enum { MOST_TERMS = 32 };

typedef struct label_list {
    int count;
    uint8_t items[WF_MAX_RANK];
} label_list;

/* An array, and a label for each of its axes. */
typedef struct term {
    wf_array array;
    label_list labels;
} term;

typedef struct contraction {
    wf_dtype dtype;
    int count;
    term terms[MOST_TERMS];
    label_list result;
    int64_t extents[LABELS];
} contraction;

static int find_label(const label_list *list, int label)
{
    for (int at = 0; at < list->count; at++)
        if (list->items[at] == label)
            return at;
    return -1;
}

static wf_status add_label(label_list *list, int label)
{
    TRY(rank_check(list->count + 1));
    list->items[list->count++] = (uint8_t)label;
    return WF_OK;
}

static wf_status add_labels(label_list *list, const label_list *more)
{
    for (int at = 0; at < more->count; at++)
        TRY(add_label(list, more->items[at]));
    return WF_OK;
}

static void remove_label(label_list *list, int position)
{
    list->count--;
    for (int at = position; at < list->count; at++)
        list->items[at] = list->items[at + 1];
}

/* Whether the result, or a term other than these two, has the label. */
static bool is_needed(const contraction *job, int label, int first, int second)
{
    bool needed = find_label(&job->result, label) >= 0;
    for (int at = 0; at < job->count; at++)
        needed |= at != first && at != second && find_label(&job->terms[at].labels, label) >= 0;
    return needed;
}

static wf_array in_order(const term *from, const label_list *wanted)
{
    wf_axes order = {.count = wanted->count};
    for (int at = 0; at < wanted->count; at++)
        order.axes[at] = find_label(&from->labels, wanted->items[at]);
    return wf_permute_dims(from->array, order);
}

static wf_shape shape_of_labels(const contraction *job, const label_list *list)
{
    wf_shape shape = {.rank = list->count};
    for (int at = 0; at < list->count; at++)
        shape.extents[at] = job->extents[list->items[at]];
    return shape;
}

/* Takes the diagonal for each repeated label, drops the axes that broadcast, and sums those that
 * nothing else has. */
static void simplify(contraction *job, int which)
{
    term *own = &job->terms[which];
    label_list *labels = &own->labels;
    for (int at = 0; at < labels->count; at++) {
        const int label = labels->items[at], first = find_label(labels, label);
        if (first == at)
            continue;
        own->array = wf_diagonal(own->array, 0, first, at);
        remove_label(labels, at);
        remove_label(labels, first);
        (void)add_label(labels, label);
        at -= 2;
    }
    wf_axes summed = {0};
    for (int at = labels->count - 1; at >= 0; at--) {
        const int label = labels->items[at];
        if (wf_extent(own->array, at) != job->extents[label] ||
            !is_needed(job, label, which, which)) {
            summed.axes[summed.count++] = at;
            remove_label(labels, at);
        }
    }
    if (summed.count > 0)
        own->array = wf_astype(wf_sum(own->array, summed, false), job->dtype);
}

/* The term with the batch's axes, and then one axis for each of the two lists. */
static wf_array as_matrices(const contraction *job, const term *from, label_list batch,
                            const label_list *rows, const label_list *columns)
{
    if (rank_check(batch.count + 2) != WF_OK)
        return array_error(WF_ERROR_LIMIT);
    wf_shape shape = shape_of_labels(job, &batch);
    for (int side = 0; side < 2; side++) {
        const wf_shape merged = shape_of_labels(job, side ? columns : rows);
        shape.extents[shape.rank++] = extents_product(merged.extents, 0, merged.rank);
        (void)add_labels(&batch, side ? columns : rows);
    }
    return wf_reshape(in_order(from, &batch), shape);
}

/* The product takes the place of `first`, and the last term that of `second`. */
static wf_status multiply_terms(contraction *job, int first, int second)
{
    term *left = &job->terms[first], *right = &job->terms[second];
    label_list batch = {0}, rows = {0}, columns = {0}, summed = {0};
    for (int at = 0; at < left->labels.count; at++) {
        const int label = left->labels.items[at];
        const bool is_shared = find_label(&right->labels, label) >= 0;
        TRY(add_label(!is_shared                             ? &rows
                      : is_needed(job, label, first, second) ? &batch
                                                             : &summed,
                      label));
    }
    for (int at = 0; at < right->labels.count; at++)
        if (find_label(&left->labels, right->labels.items[at]) < 0)
            TRY(add_label(&columns, right->labels.items[at]));
    const wf_array product =
        (summed.count > 0 ? wf_matmul : wf_mul)(as_matrices(job, left, batch, &rows, &summed),
                                                as_matrices(job, right, batch, &summed, &columns));
    TRY(add_labels(&batch, &rows));
    TRY(add_labels(&batch, &columns));
    *left = (term){wf_reshape(product, shape_of_labels(job, &batch)), batch};
    *right = job->terms[--job->count];
    return wf_check(left->array);
}

static double count_multiplications(const contraction *job, int first, int second)
{
    const label_list *left = &job->terms[first].labels, *right = &job->terms[second].labels;
    double count = 1;
    bool is_outer = true;
    for (int at = 0; at < left->count; at++)
        count *= (double)job->extents[left->items[at]];
    for (int at = 0; at < right->count; at++) {
        const bool is_shared = find_label(left, right->items[at]) >= 0;
        count *= is_shared ? 1 : (double)job->extents[right->items[at]];
        is_outer &= !is_shared;
    }
    /* An outer product sums nothing, and leaves more work for the rest. */
    return is_outer ? INFINITY : count;
}

/* Multiplies the cheapest pair each time. */
static wf_array contract(contraction *job)
{
    for (int at = 0; at < job->count; at++)
        job->terms[at].array = wf_astype(job->terms[at].array, job->dtype);
    /* The second pass sums an axis whose partner broadcast along it, and so has gone. */
    for (int pass = 0; pass < 2; pass++)
        for (int at = 0; at < job->count; at++)
            simplify(job, at);
    while (job->count > 1) {
        int first = 0, second = 1;
        for (int right = 2; right < job->count; right++) {
            for (int left = 0; left < right; left++) {
                if (count_multiplications(job, left, right) <
                    count_multiplications(job, first, second)) {
                    first = left;
                    second = right;
                }
            }
        }
        const wf_status status = multiply_terms(job, first, second);
        if (status != WF_OK)
            return array_error(status);
    }
    return in_order(&job->terms[0], &job->result);
}

static int label_of_letter(char letter)
{
    return letter >= 'A' && letter <= 'Z'   ? FIRST_LETTER + letter - 'A'
           : letter >= 'a' && letter <= 'z' ? FIRST_LETTER + LETTERS + letter - 'a'
                                            : -1;
}

static char letter_of_label(int label)
{
    const int place = label - FIRST_LETTER;
    return (char)(place < 0 ? '.' : place < LETTERS ? 'A' + place : 'a' + place - LETTERS);
}

/* Reads up to a comma, an arrow or the end. `*dots` is how many letters come before "...", or -1.
 */
static wf_status read_letters(const char **cursor, label_list *letters, int *dots)
{
    *dots = -1;
    for (const char *at = *cursor;; at++) {
        if (*at == '\0' || *at == ',' || (at[0] == '-' && at[1] == '>')) {
            *cursor = at;
            return WF_OK;
        }
        if (at[0] == '.' && at[1] == '.' && at[2] == '.' && *dots < 0) {
            *dots = letters->count;
            at += 2;
        } else if (label_of_letter(*at) >= 0) {
            TRY(add_label(letters, label_of_letter(*at)));
        } else if (*at != ' ') {
            return error_set(WF_ERROR_ARGUMENT,
                             "a subscript is a letter, or one '...' for each operand");
        }
    }
}

/* The letters, with `unnamed` labels in the place of the dots. */
static wf_status spell_out(const label_list *letters, int dots, int unnamed, label_list *labels)
{
    for (int at = 0; at <= letters->count; at++) {
        for (int back = unnamed; at == dots && back > 0; back--)
            TRY(add_label(labels, FIRST_LETTER - back));
        if (at < letters->count)
            TRY(add_label(labels, letters->items[at]));
    }
    return WF_OK;
}

/* Notes the extents of the newest term's labels, and counts their uses. */
static wf_status measure_term(contraction *job, int *uses)
{
    const term *own = &job->terms[job->count - 1];
    for (int at = 0; at < own->labels.count; at++) {
        const int label = own->labels.items[at];
        const int64_t extent = wf_extent(own->array, at);
        const int64_t twin = wf_extent(own->array, find_label(&own->labels, label));
        int64_t *known = &job->extents[label];
        if (uses[label]++ == 0 || *known == 1)
            *known = extent;
        if (extent != twin || (extent != *known && extent != 1))
            return error_set(WF_ERROR_SHAPE,
                             "subscript '%c' has the extents %" PRId64 " and %" PRId64,
                             letter_of_label(label), extent != twin ? twin : *known, extent);
    }
    return WF_OK;
}

static wf_status read_result(contraction *job, const char *cursor, const int *uses)
{
    int unnamed = 0, dots = 0;
    for (int label = 0; label < FIRST_LETTER; label++)
        unnamed += uses[label] > 0;
    label_list letters = {0};
    for (int label = FIRST_LETTER; *cursor == '\0' && label < LABELS; label++)
        if (uses[label] == 1)
            TRY(add_label(&letters, label));
    if (*cursor != '\0') {
        cursor += 2;
        TRY(read_letters(&cursor, &letters, &dots));
    }
    if (*cursor != '\0')
        return error_set(WF_ERROR_ARGUMENT, "there can be only one result");
    if (unnamed > 0 && dots < 0)
        return error_set(WF_ERROR_ARGUMENT, "the result needs '...', since an operand has it");
    for (int at = 0; at < letters.count; at++)
        if (uses[letters.items[at]] == 0 || find_label(&letters, letters.items[at]) != at)
            return error_set(WF_ERROR_ARGUMENT, "the result's subscript '%c' is %s",
                             letter_of_label(letters.items[at]),
                             uses[letters.items[at]] ? "repeated" : "in no operand");
    return spell_out(&letters, dots, unnamed, &job->result);
}

static wf_status read_subscripts(const composition *call, contraction *job, const char *cursor,
                                 size_t count, const wf_array *operands)
{
    if (!cursor)
        return error_set(WF_ERROR_ARGUMENT, "the subscripts are NULL");
    if (count > MOST_TERMS)
        return error_set(WF_ERROR_LIMIT, "%zu operands are past the limit of %d", count,
                         MOST_TERMS);
    int uses[LABELS] = {0};
    for (size_t at = 0; at < count; at++) {
        term *own = &job->terms[job->count++];
        own->array = wf_is_weak(operands[at])
                         ? wf_full(call->context, call->dtype, WF_SHAPE(), operands[at])
                         : operands[at];
        TRY(wf_check(own->array));
        label_list letters = {0};
        int dots;
        TRY(read_letters(&cursor, &letters, &dots));
        if ((*cursor == ',') != (at + 1 < count))
            return error_set(WF_ERROR_ARGUMENT,
                             "the subscripts are for %s operands than the %zu given",
                             *cursor == ',' ? "more" : "fewer", count);
        cursor += *cursor == ',';
        const int unnamed = wf_rank(own->array) - letters.count;
        if (unnamed < 0 || (unnamed > 0 && dots < 0))
            return error_set(WF_ERROR_SHAPE, "operand %zu has %d axes, but %d subscripts", at,
                             wf_rank(own->array), letters.count);
        TRY(spell_out(&letters, dots, unnamed, &own->labels));
        TRY(measure_term(job, uses));
    }
    return read_result(job, cursor, uses);
}

static wf_array einsum(const composition *call, const char *subscripts, size_t count,
                       const wf_array *operands)
{
    /* The product of the first pair must not be rounded to 16 bits. */
    contraction job = {.dtype = count > 2 ? dtype_working(call->dtype) : call->dtype};
    const wf_status status = read_subscripts(call, &job, subscripts, count, operands);
    return status == WF_OK ? wf_astype(contract(&job), call->dtype) : array_error(status);
}

wf_array wf_einsum(const char *subscripts, size_t count, const wf_array *operands)
{
    const composition call = compose_begin_arrays("einsum", count, operands);
    return COMPOSE_END(&call, einsum(&call, subscripts, count, operands));
}

/* Axis i of the first term has label i, and that of the second WF_MAX_RANK + i unless it is summed.
 */
static wf_status pair_axes(contraction *job, const wf_axes axes[2])
{
    if (axes[0].count != axes[1].count || axes[0].count < 0)
        return error_set(WF_ERROR_ARGUMENT, "needs two lists of axes of the same length");
    for (int side = 0; side < 2; side++) {
        term *own = &job->terms[side];
        uint32_t summed;
        TRY(wf_check(own->array));
        TRY(axes_resolve("tensordot", &axes[side], wf_rank(own->array), &summed));
        for (int axis = 0; axis < wf_rank(own->array); axis++) {
            const int label = side * WF_MAX_RANK + axis;
            job->extents[label] = wf_extent(own->array, axis);
            TRY(add_label(&own->labels, label));
            if (!axis_in(summed, axis))
                TRY(add_label(&job->result, label));
        }
    }
    for (int at = 0; at < axes[0].count; at++) {
        int first, second;
        TRY(axis_resolve("tensordot", axes[0].axes[at], job->terms[0].labels.count, &first));
        TRY(axis_resolve("tensordot", axes[1].axes[at], job->terms[1].labels.count, &second));
        if (job->extents[first] != job->extents[WF_MAX_RANK + second])
            return error_set(WF_ERROR_SHAPE,
                             "axes %d and %d differ in length: %" PRId64 " and %" PRId64, first,
                             second, job->extents[first], job->extents[WF_MAX_RANK + second]);
        job->terms[1].labels.items[second] = (uint8_t)first;
    }
    return WF_OK;
}

static wf_array tensordot(const composition *call, wf_array x, wf_array y, const wf_axes axes[2])
{
    contraction job = {.dtype = call->dtype, .count = 2};
    job.terms[0].array = compose_as_array(call, x);
    job.terms[1].array = compose_as_array(call, y);
    const wf_status status = pair_axes(&job, axes);
    return status == WF_OK ? contract(&job) : array_error(status);
}

wf_array wf_tensordot(wf_array x, wf_array y, wf_axes x_axes, wf_axes y_axes)
{
    const composition call = COMPOSE_BEGIN_ARRAYS("tensordot", x, y);
    return COMPOSE_END(&call, tensordot(&call, x, y, (wf_axes[]){x_axes, y_axes}));
}

wf_array wf_trace(wf_array array, int64_t offset, int first_axis, int second_axis)
{
    const composition call = COMPOSE_BEGIN("trace", array);
    return COMPOSE_END(
        &call, wf_sum(wf_diagonal(array, offset, first_axis, second_axis), WF_AXES(-1), false));
}

static wf_array cross(wf_array x, wf_array y, int axis)
{
    wf_array parts[2][3], components[3];
    for (int side = 0; side < 2; side++) {
        const wf_array vectors = side ? y : x;
        const int64_t length = wf_extent(vectors, axis);
        if (length >= 0 && length != 3)
            return compose_fail(WF_ERROR_SHAPE, "needs vectors of 3 elements, not %" PRId64,
                                length);
        const wf_status status = wf_unstack(parts[side], 3, vectors, axis);
        if (status != WF_OK)
            return array_error(status);
    }
    for (int at = 0; at < 3; at++) {
        const int next = (at + 1) % 3, last = (at + 2) % 3;
        components[at] =
            wf_sub(wf_mul(parts[0][next], parts[1][last]), wf_mul(parts[0][last], parts[1][next]));
    }
    return wf_stack(axis, 3, components);
}

wf_array wf_cross(wf_array x, wf_array y, int axis)
{
    const composition call = COMPOSE_BEGIN_ARRAYS("cross", x, y);
    return COMPOSE_END(&call, cross(x, y, axis));
}
