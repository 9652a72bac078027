/* Sorting and searching, windows, bins and segments. */
#include "src/formula/invocation.h"
#include "src/graph/array.h"

#include <weft/weft.h>

static wf_array argument_operand(invocation *current, int parameter)
{
    return argument_as_array(current, argument_array(current, parameter));
}

static value tuple_of(invocation *current, int count, const wf_array *arrays)
{
    value tuple = value_of(arrays[0]);
    for (int at = 0; at < count; at++) {
        if (wf_check(arrays[at]) != WF_OK)
            return value_of(arrays[at]);
        current->storage[at] = value_of(arrays[at]);
    }
    if (count > 1)
        invocation_check(current, value_sequence(FORMULA_TUPLE, current->storage, count, &tuple));
    return tuple;
}

/* Every kind gives a stable order. */
static value sort_with(invocation *current, wf_array (*sort)(wf_array, int, bool))
{
    const wf_array x = current->arguments[1].kind == FORMULA_NONE
                           ? argument_flattened_without_axis(current, 0, 1)
                           : argument_subject(current);
    (void)argument_choice(current, 2, "quicksort|mergesort|heapsort|stable", 0);
    (void)argument_truth(current, 4, true);
    return value_of(sort(x, argument_axis(current, 1, -1), argument_truth(current, 3, false)));
}

static value call_sort(invocation *current)
{
    return sort_with(current, wf_sort);
}

static value call_argsort(invocation *current)
{
    return sort_with(current, wf_argsort);
}

static value call_top_k(invocation *current)
{
    const wf_array x = argument_subject(current);
    const int64_t count = argument_integer(current, 1, 0);
    const int axis = argument_axis(current, 2, -1);
    wf_array results[2];
    (void)wf_top_k(x, count, axis, argument_choice(current, 3, "smallest|largest", 1), &results[0],
                   &results[1]);
    return tuple_of(current, 2, results);
}

static value call_median(invocation *current)
{
    const wf_array x = argument_subject(current);
    const wf_axes axes = argument_axes(current, 1);
    return value_of(current->callee->reduction(x, axes, argument_truth(current, 2, false)));
}

static value quantile_with(invocation *current, bool skips_nan, double whole)
{
    const wf_array x = argument_subject(current);
    wf_array q = argument_array(current, 1);
    /* A list is checked like a number, since it is known without evaluating anything. */
    const value *given = &current->arguments[1];
    const bool is_list = value_is_sequence(given);
    for (int at = 0; at < (is_list ? given->count : 1); at++) {
        const value *item = is_list ? &given->items[at] : given;
        double number = 0;
        if (item->kind == FORMULA_ARRAY && tag_kind_of(item->array) == TAG_NUMBER &&
            wf_read_real(item->array, &number) == WF_OK && !(number >= 0 && number <= whole))
            invocation_fail(current, WF_ERROR_ARGUMENT, "q must be from 0 to %g, not %g", whole,
                            number);
    }
    if (whole != 1)
        q = wf_div(q, wf_real(whole));
    const wf_axes axes = argument_axes(current, 2);
    const int method = argument_choice(current, 3, "linear|lower|higher|nearest|midpoint", 0);
    return value_of((skips_nan ? wf_nanquantile : wf_quantile)(
        x, q, axes, argument_truth(current, 4, false), (wf_quantile_method)method));
}

static value call_quantile(invocation *current)
{
    return quantile_with(current, false, 1);
}

static value call_nanquantile(invocation *current)
{
    return quantile_with(current, true, 1);
}

static value call_percentile(invocation *current)
{
    return quantile_with(current, false, 100);
}

static value call_nanpercentile(invocation *current)
{
    return quantile_with(current, true, 100);
}

static value call_searchsorted(invocation *current)
{
    wf_array sorted = argument_subject(current);
    const wf_array values = argument_array(current, 1);
    if (value_is_given(&current->arguments[3]))
        sorted = wf_take(sorted, argument_array(current, 3), 0);
    return value_of(wf_searchsorted(sorted, values, argument_choice(current, 2, "left|right", 0)));
}

static value call_isin(invocation *current)
{
    const wf_array x = argument_subject(current), found = wf_isin(x, argument_operand(current, 1));
    (void)argument_truth(current, 2, false);
    return value_of(argument_truth(current, 3, false) ? wf_logical_not(found) : found);
}

static value unique_with(invocation *current, bool equal_nan, bool indices, bool inverse,
                         bool counts)
{
    wf_array results[4];
    (void)wf_unique(argument_subject(current), equal_nan, results, indices ? &results[1] : NULL,
                    inverse ? &results[1 + indices] : NULL,
                    counts ? &results[1 + indices + inverse] : NULL);
    return tuple_of(current, 1 + indices + inverse + counts, results);
}

static value call_unique(invocation *current)
{
    bool wanted[3];
    for (int at = 0; at < 3; at++)
        wanted[at] = argument_truth(current, 1 + at, false);
    return unique_with(current, argument_truth(current, 4, true), wanted[0], wanted[1], wanted[2]);
}

static value call_unique_values(invocation *current)
{
    return unique_with(current, false, false, false, false);
}

static value call_unique_counts(invocation *current)
{
    return unique_with(current, false, false, false, true);
}

static value call_unique_inverse(invocation *current)
{
    return unique_with(current, false, false, true, false);
}

static value call_unique_all(invocation *current)
{
    return unique_with(current, false, true, true, true);
}

static value call_sliding_window_view(invocation *current)
{
    const wf_array x = argument_subject(current);
    const wf_shape window = argument_shape(current, 1);
    return value_of(wf_sliding_window_view(x, window, argument_axes(current, 2)));
}

static value convolve_with(invocation *current,
                           wf_array (*convolve)(wf_array, wf_array, wf_convolve_mode),
                           wf_convolve_mode usual)
{
    wf_array pair[2];
    for (int at = 0; at < 2; at++)
        if (wf_rank(pair[at] = argument_operand(current, at)) == 0)
            pair[at] = wf_reshape(pair[at], WF_SHAPE(1));
    const int mode = argument_choice(current, 2, "full|same|valid", (int)usual);
    return value_of(convolve(pair[0], pair[1], (wf_convolve_mode)mode));
}

static value call_convolve(invocation *current)
{
    return convolve_with(current, wf_convolve, WF_CONVOLVE_FULL);
}

static value call_correlate(invocation *current)
{
    return convolve_with(current, wf_correlate, WF_CONVOLVE_VALID);
}

static value call_interp(invocation *current)
{
    wf_array given[5];
    for (int at = 0; at < 5; at++)
        given[at] =
            at < 3 ? argument_array(current, at) : argument_array_or(current, at, WF_NO_ARRAY);
    return value_of(wf_interp(given[0], given[1], given[2], given[3], given[4]));
}

static wf_array find_edges(invocation *current, wf_array x)
{
    const value *bins = &current->arguments[1], *range = &current->arguments[2];
    if (value_is_sequence(bins) || (bins->kind == FORMULA_ARRAY && wf_rank(bins->array) > 0))
        return argument_array(current, 1);
    wf_array ends[2] = {{0}};
    if (value_is_sequence(range) && range->count == 2)
        for (int at = 0; at < 2; at++)
            ends[at] = argument_item_array(current, 2, &range->items[at]);
    else if (value_is_given(range))
        invocation_fail(current, WF_ERROR_ARGUMENT, "range must be a pair, (low, high)");
    return wf_histogram_bin_edges(x, argument_integer(current, 1, 10), ends[0], ends[1]);
}

static value call_histogram_bin_edges(invocation *current)
{
    return value_of(find_edges(current, argument_subject(current)));
}

static value call_histogram(invocation *current)
{
    const wf_array x = argument_subject(current), edges = find_edges(current, x);
    wf_array counts = wf_histogram(x, edges, argument_array_or(current, 4, WF_NO_ARRAY));
    if (argument_truth(current, 3, false)) {
        const wf_array widths =
            wf_mul(wf_diff(edges, 0, 1), wf_ones(wf_context_of(x), WF_NO_DTYPE, WF_SHAPE()));
        counts = wf_div(wf_div(counts, widths), wf_sum(counts, WF_ALL_AXES, false));
    }
    return tuple_of(current, 2, (const wf_array[]){counts, edges});
}

static value call_csr_matmul(invocation *current)
{
    wf_array given[4];
    for (int at = 0; at < 4; at++)
        given[at] = argument_array(current, at);
    return value_of(wf_csr_matmul(given[0], given[1], given[2], given[3]));
}

#define SORT .parameters = {"x|a", "axis", "kind", "descending", "stable"}, 1, 3
#define MEDIAN call_median, .parameters = {"a|x", "axis", "keepdims"}, 1, 2
#define QUANTILE .parameters = {"a|x", "q", "axis", "method", "keepdims"}, 2, 3
#define UNIQUE .parameters = {"x"}, 1, 1, .storage = 4
#define CONVOLVE .parameters = {"a", "v", "mode"}, 2, 3

const function functions_order[] = {
    {"sort", call_sort, SORT},
    {"argsort", call_argsort, SORT},
    {"top_k|topk", call_top_k, .parameters = {"x|a", "k", "axis", "mode"}, 2, 3, .storage = 2,
     .fields = "values|indices"},
    {"median", MEDIAN, .reduction = wf_median},
    {"nanmedian", MEDIAN, .reduction = wf_nanmedian},
    {"quantile", call_quantile, QUANTILE},
    {"nanquantile", call_nanquantile, QUANTILE},
    {"percentile", call_percentile, QUANTILE},
    {"nanpercentile", call_nanpercentile, QUANTILE},
    {"searchsorted", call_searchsorted, .parameters = {"x1|a", "x2|v", "side", "sorter"}, 2, 4},
    {"isin", call_isin, .parameters = {"x1|element", "x2|test_elements", "assume_unique", "invert"},
     2, 4},
    {"unique", call_unique,
     .parameters = {"ar|x", "return_index", "return_inverse", "return_counts", "equal_nan"}, 1, 4,
     .storage = 4},
    {"unique_values", call_unique_values, UNIQUE},
    {"unique_counts", call_unique_counts, UNIQUE, .fields = "values|counts"},
    {"unique_inverse", call_unique_inverse, UNIQUE, .fields = "values|inverse_indices"},
    {"unique_all", call_unique_all, UNIQUE, .fields = "values|indices|inverse_indices|counts"},
    {"sliding_window_view", call_sliding_window_view, .parameters = {"x", "window_shape", "axis"},
     2, 3},
    {"convolve", call_convolve, CONVOLVE},
    {"correlate", call_correlate, CONVOLVE},
    {"interp", call_interp, .parameters = {"x", "xp", "fp", "left", "right"}, 3, 5},
    {"histogram", call_histogram, .parameters = {"a|x", "bins", "range", "density", "weights"}, 1,
     5, .storage = 2},
    {"histogram_bin_edges", call_histogram_bin_edges, .parameters = {"a|x", "bins", "range"}, 1, 3},
    {"segment_sum", .binary = wf_segment_sum, .parameters = {"values", "offsets"}, 2, 2},
    {"csr_matmul", call_csr_matmul, .parameters = {"data", "indices", "indptr", "x"}, 4, 4},
    {.names = NULL},
};
