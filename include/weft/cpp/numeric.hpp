/* Part of weft.hpp: arrange.h, numeric.h and the contractions. */
#ifndef WEFT_CPP_NUMERIC_HPP
#define WEFT_CPP_NUMERIC_HPP

#include "functions.hpp"

namespace weft
{

inline array matrix_transpose(const array &x)
{
    return array::adopt(wf_matrix_transpose(x));
}
inline array diagonal(const array &x, int64_t offset = 0, int first_axis = 0, int second_axis = 1)
{
    return array::adopt(wf_diagonal(x, offset, first_axis, second_axis));
}
inline array diag(const array &x, int64_t offset = 0)
{
    return array::adopt(wf_diag(x, offset));
}
inline array tril(const array &x, int64_t offset = 0)
{
    return array::adopt(wf_tril(x, offset));
}
inline array triu(const array &x, int64_t offset = 0)
{
    return array::adopt(wf_triu(x, offset));
}
inline array repeat(const array &x, const array &counts, int axis)
{
    return array::adopt(wf_repeat(x, counts, axis));
}
inline array hstack(const std::vector<array> &arrays)
{
    return array::adopt(wf_hstack(arrays.size(), detail::handles(arrays).data()));
}
inline array vstack(const std::vector<array> &arrays)
{
    return array::adopt(wf_vstack(arrays.size(), detail::handles(arrays).data()));
}
inline array dstack(const std::vector<array> &arrays)
{
    return array::adopt(wf_dstack(arrays.size(), detail::handles(arrays).data()));
}
inline array column_stack(const std::vector<array> &arrays)
{
    return array::adopt(wf_column_stack(arrays.size(), detail::handles(arrays).data()));
}
inline std::vector<array> unstack(const array &x, int axis = 0)
{
    const auto count = static_cast<size_t>(detail::checked(wf_extent(x, axis), WF_ERROR_ARGUMENT));
    return detail::results(count,
                           [&](wf_array *slices) { return wf_unstack(slices, count, x, axis); });
}
inline std::vector<array> broadcast_arrays(const std::vector<array> &arrays)
{
    return detail::results(arrays.size(), [&](wf_array *results) {
        return wf_broadcast_arrays(results, arrays.size(), detail::handles(arrays).data());
    });
}
inline std::vector<array> meshgrid(const std::vector<array> &vectors, bool cartesian = true)
{
    return detail::results(vectors.size(), [&](wf_array *results) {
        return wf_meshgrid(results, cartesian, vectors.size(), detail::handles(vectors).data());
    });
}
inline array copy(const array &x)
{
    return array::adopt(wf_copy(x));
}
inline array view_as(const array &x, wf_dtype dtype)
{
    return array::adopt(wf_view_as(x, dtype));
}

inline array isclose(const array &x, const array &y, const array &relative = 1e-5,
                     const array &absolute = 1e-8, bool equal_nan = false)
{
    return array::adopt(wf_isclose(x, y, relative, absolute, equal_nan));
}
inline array allclose(const array &x, const array &y, const array &relative = 1e-5,
                      const array &absolute = 1e-8, bool equal_nan = false)
{
    return array::adopt(wf_allclose(x, y, relative, absolute, equal_nan));
}
inline array nan_to_num(const array &x, const array &for_nan = {}, const array &for_positive = {},
                        const array &for_negative = {})
{
    return array::adopt(wf_nan_to_num(x, for_nan, for_positive, for_negative));
}
inline array fmin(const array &x, const array &y)
{
    return array::adopt(wf_fmin(x, y));
}
inline array fmax(const array &x, const array &y)
{
    return array::adopt(wf_fmax(x, y));
}
inline array round(const array &x, int decimals)
{
    return array::adopt(wf_round_to(x, decimals));
}
inline array cov(const array &variables, double correction = 1, const array &frequencies = {},
                 const array &weights = {})
{
    return array::adopt(wf_cov(variables, correction, frequencies, weights));
}
inline array corrcoef(const array &variables)
{
    return array::adopt(wf_corrcoef(variables));
}
inline array gradient(const array &samples, const array &spacing = 1, int axis = -1,
                      int edge_order = 1)
{
    return array::adopt(wf_gradient(samples, spacing, axis, edge_order));
}

inline array tensordot(const array &x, const array &y, const axes &x_axes, const axes &y_axes)
{
    return array::adopt(wf_tensordot(x, y, x_axes, y_axes));
}
template <typename... Arrays> array einsum(const std::string &subscripts, const Arrays &...operands)
{
    return array::adopt(WF_EINSUM(subscripts.c_str(), operands...));
}
inline array trace(const array &x, int64_t offset = 0, int first_axis = 0, int second_axis = 1)
{
    return array::adopt(wf_trace(x, offset, first_axis, second_axis));
}
inline array cross(const array &x, const array &y, int axis = -1)
{
    return array::adopt(wf_cross(x, y, axis));
}

} // namespace weft

#endif
