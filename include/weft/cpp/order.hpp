/* Part of weft.hpp: the functions of order.h and window.h. */
#ifndef WEFT_CPP_ORDER_HPP
#define WEFT_CPP_ORDER_HPP

#include "functions.hpp"

namespace weft
{

inline array sort(const array &x, int axis = -1, bool descending = false)
{
    return array::adopt(wf_sort(x, axis, descending));
}
inline array argsort(const array &x, int axis = -1, bool descending = false)
{
    return array::adopt(wf_argsort(x, axis, descending));
}
/* The values, and their indices. */
inline std::pair<array, array> top_k(const array &x, int64_t count, int axis = -1,
                                     bool largest = true)
{
    const std::vector<array> both = detail::results(
        2, [&](wf_array *made) { return wf_top_k(x, count, axis, largest, made, made + 1); });
    return {both[0], both[1]};
}
inline array median(const array &x, const axes &over = all_axes, bool keepdims = false)
{
    return array::adopt(wf_median(x, over, keepdims));
}
inline array nanmedian(const array &x, const axes &over = all_axes, bool keepdims = false)
{
    return array::adopt(wf_nanmedian(x, over, keepdims));
}
inline array quantile(const array &x, const array &q, const axes &over = all_axes,
                      bool keepdims = false, wf_quantile_method method = WF_QUANTILE_LINEAR)
{
    return array::adopt(wf_quantile(x, q, over, keepdims, method));
}
inline array nanquantile(const array &x, const array &q, const axes &over = all_axes,
                         bool keepdims = false, wf_quantile_method method = WF_QUANTILE_LINEAR)
{
    return array::adopt(wf_nanquantile(x, q, over, keepdims, method));
}
inline array searchsorted(const array &sorted, const array &values, bool right = false)
{
    return array::adopt(wf_searchsorted(sorted, values, right));
}
inline array isin(const array &x, const array &candidates)
{
    return array::adopt(wf_isin(x, candidates));
}

inline array unique(const array &x, bool equal_nan = true)
{
    return detail::results(1, [&](wf_array *made) {
        return wf_unique(x, equal_nan, made, nullptr, nullptr, nullptr);
    })[0];
}
struct unique_results {
    array values, indices, inverse, counts;
};
inline unique_results unique_all(const array &x, bool equal_nan = false)
{
    const std::vector<array> all = detail::results(4, [&](wf_array *made) {
        return wf_unique(x, equal_nan, made, made + 1, made + 2, made + 3);
    });
    return {all[0], all[1], all[2], all[3]};
}

inline array sliding_window_view(const array &x, const shape &window, const axes &along = all_axes)
{
    return array::adopt(wf_sliding_window_view(x, window, along));
}
inline array convolve(const array &x, const array &y, wf_convolve_mode mode = WF_CONVOLVE_FULL)
{
    return array::adopt(wf_convolve(x, y, mode));
}
inline array correlate(const array &x, const array &y, wf_convolve_mode mode = WF_CONVOLVE_VALID)
{
    return array::adopt(wf_correlate(x, y, mode));
}
inline array interp(const array &x, const array &xp, const array &fp, const array &left = {},
                    const array &right = {})
{
    return array::adopt(wf_interp(x, xp, fp, left, right));
}
inline array histogram_bin_edges(const array &x, int64_t bins = 10, const array &low = {},
                                 const array &high = {})
{
    return array::adopt(wf_histogram_bin_edges(x, bins, low, high));
}
inline array histogram(const array &x, const array &edges, const array &weights = {})
{
    return array::adopt(wf_histogram(x, edges, weights));
}
inline array segment_sum(const array &values, const array &offsets)
{
    return array::adopt(wf_segment_sum(values, offsets));
}
inline array csr_matmul(const array &data, const array &indices, const array &indptr,
                        const array &dense)
{
    return array::adopt(wf_csr_matmul(data, indices, indptr, dense));
}

} // namespace weft

#endif
