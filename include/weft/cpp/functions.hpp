/* Part of weft.hpp: the operators, and the functions of the C interface. */
#ifndef WEFT_CPP_FUNCTIONS_HPP
#define WEFT_CPP_FUNCTIONS_HPP

#include "array.hpp"

namespace weft
{

/* Making arrays. */
inline array from_host(wf_context *where, wf_dtype dtype, const shape &extents, const void *data)
{
    return array::adopt(wf_from_host(where, dtype, extents, data));
}
template <typename Element>
array from_host(wf_context *where, const shape &extents, const Element *data)
{
    return from_host(where, dtype_of<Element>(), extents, data);
}
template <typename Element> array from_host(wf_context *where, const std::vector<Element> &data)
{
    return from_host(where, data.size(), data.data());
}
/* Throws unless the shape has as many elements as the vector. */
template <typename Element>
array from_host(wf_context *where, const shape &extents, const std::vector<Element> &data)
{
    return array::adopt(wf_reshape(from_host(where, data), extents));
}
/* The memory is borrowed while this array, or a copy of it, lives. */
inline array wrap(wf_context *where, wf_dtype dtype, const shape &extents, const void *data)
{
    return array::adopt_wrapped(wf_wrap(where, dtype, extents, data));
}
template <typename Element> array wrap(wf_context *where, const shape &extents, const Element *data)
{
    return wrap(where, dtype_of<Element>(), extents, data);
}
inline array zeros(wf_context *where, wf_dtype dtype, const shape &extents)
{
    return array::adopt(wf_zeros(where, dtype, extents));
}
inline array ones(wf_context *where, wf_dtype dtype, const shape &extents)
{
    return array::adopt(wf_ones(where, dtype, extents));
}
inline array full(wf_context *where, wf_dtype dtype, const shape &extents, const array &value)
{
    return array::adopt(wf_full(where, dtype, extents, value));
}
inline array arange(wf_context *where, wf_dtype dtype, const array &start, const array &stop,
                    const array &step = 1)
{
    return array::adopt(wf_arange(where, dtype, start, stop, step));
}
inline array linspace(wf_context *where, wf_dtype dtype, double start, double stop, int64_t count,
                      bool endpoint = true)
{
    return array::adopt(wf_linspace(where, dtype, start, stop, count, endpoint));
}
inline array eye(wf_context *where, wf_dtype dtype, int64_t rows, int64_t columns,
                 int64_t diagonal = 0)
{
    return array::adopt(wf_eye(where, dtype, rows, columns, diagonal));
}
inline array random_uniform(wf_context *where, wf_dtype dtype, const shape &extents, uint64_t seed,
                            uint64_t stream = 0)
{
    return array::adopt(wf_random_uniform(where, dtype, extents, seed, stream));
}
inline array random_normal(wf_context *where, wf_dtype dtype, const shape &extents, uint64_t seed,
                           uint64_t stream = 0)
{
    return array::adopt(wf_random_normal(where, dtype, extents, seed, stream));
}
inline array random_integers(wf_context *where, wf_dtype dtype, const shape &extents,
                             const array &low, const array &high, uint64_t seed,
                             uint64_t stream = 0)
{
    return array::adopt(wf_random_integers(where, dtype, extents, low, high, seed, stream));
}
inline array load_npy(wf_context *where, const std::string &path)
{
    return array::adopt(wf_load_npy(where, path.c_str()));
}
inline void save_npy(const array &x, const std::string &path)
{
    check(wf_save_npy(x, path.c_str()));
}
inline array copy_to(wf_context *where, const array &x)
{
    return array::adopt(wf_copy_to(where, x));
}

/* Functions of arrays alone, and reductions. */
#define WF_DETAIL_UNARY(name)              \
    inline array name(const array &x)      \
    {                                      \
        return array::adopt(wf_##name(x)); \
    }
#define WF_DETAIL_BINARY(name)                        \
    inline array name(const array &x, const array &y) \
    {                                                 \
        return array::adopt(wf_##name(x, y));         \
    }
#define WF_DETAIL_TERNARY(name)                                       \
    inline array name(const array &x, const array &y, const array &z) \
    {                                                                 \
        return array::adopt(wf_##name(x, y, z));                      \
    }
#define WF_DETAIL_REDUCTION(name)                                                         \
    inline array name(const array &x, const axes &over = all_axes, bool keepdims = false) \
    {                                                                                     \
        return array::adopt(wf_##name(x, over, keepdims));                                \
    }
#define WF_DETAIL_SPREAD(name)                                                            \
    inline array name(const array &x, const axes &over = all_axes, bool keepdims = false, \
                      double correction = 0)                                              \
    {                                                                                     \
        return array::adopt(wf_##name(x, over, keepdims, correction));                    \
    }
#define WF_DETAIL_OPERATOR(symbol, name)                         \
    inline array operator symbol(const array &x, const array &y) \
    {                                                            \
        return name(x, y);                                       \
    }
#define WF_DETAIL_ASSIGNING(symbol, name)                                                       \
    WF_DETAIL_OPERATOR(symbol, name) inline array &operator symbol##=(array &x, const array &y) \
    {                                                                                           \
        return x = name(x, y);                                                                  \
    }

/* clang-format off */
WF_DETAIL_UNARY(negative) WF_DETAIL_UNARY(positive) WF_DETAIL_UNARY(abs) WF_DETAIL_UNARY(sign)
WF_DETAIL_UNARY(square) WF_DETAIL_UNARY(reciprocal) WF_DETAIL_UNARY(isnan) WF_DETAIL_UNARY(isinf)
WF_DETAIL_UNARY(isfinite) WF_DETAIL_UNARY(signbit) WF_DETAIL_UNARY(logical_not)
WF_DETAIL_UNARY(bitwise_invert) WF_DETAIL_UNARY(floor) WF_DETAIL_UNARY(ceil) WF_DETAIL_UNARY(trunc)
WF_DETAIL_UNARY(round) WF_DETAIL_UNARY(sqrt) WF_DETAIL_UNARY(rsqrt) WF_DETAIL_UNARY(cbrt)
WF_DETAIL_UNARY(exp) WF_DETAIL_UNARY(exp2) WF_DETAIL_UNARY(expm1) WF_DETAIL_UNARY(log)
WF_DETAIL_UNARY(log2) WF_DETAIL_UNARY(log10) WF_DETAIL_UNARY(log1p) WF_DETAIL_UNARY(sin)
WF_DETAIL_UNARY(cos) WF_DETAIL_UNARY(tan) WF_DETAIL_UNARY(asin) WF_DETAIL_UNARY(acos)
WF_DETAIL_UNARY(atan) WF_DETAIL_UNARY(sinh) WF_DETAIL_UNARY(cosh) WF_DETAIL_UNARY(tanh)
WF_DETAIL_UNARY(asinh) WF_DETAIL_UNARY(acosh) WF_DETAIL_UNARY(atanh) WF_DETAIL_UNARY(erf)
WF_DETAIL_UNARY(erfc) WF_DETAIL_UNARY(tgamma) WF_DETAIL_UNARY(lgamma) WF_DETAIL_UNARY(sigmoid)
WF_DETAIL_UNARY(transpose) WF_DETAIL_UNARY(variable) WF_DETAIL_UNARY(stop_gradient)
WF_DETAIL_UNARY(flatnonzero) WF_DETAIL_UNARY(nonzero)
WF_DETAIL_BINARY(add) WF_DETAIL_BINARY(sub) WF_DETAIL_BINARY(mul) WF_DETAIL_BINARY(div)
WF_DETAIL_BINARY(pow) WF_DETAIL_BINARY(floor_divide) WF_DETAIL_BINARY(remainder)
WF_DETAIL_BINARY(fmod) WF_DETAIL_BINARY(equal) WF_DETAIL_BINARY(not_equal) WF_DETAIL_BINARY(less)
WF_DETAIL_BINARY(less_equal) WF_DETAIL_BINARY(greater) WF_DETAIL_BINARY(greater_equal)
WF_DETAIL_BINARY(minimum) WF_DETAIL_BINARY(maximum) WF_DETAIL_BINARY(logical_and)
WF_DETAIL_BINARY(logical_or) WF_DETAIL_BINARY(logical_xor) WF_DETAIL_BINARY(bitwise_and)
WF_DETAIL_BINARY(bitwise_or) WF_DETAIL_BINARY(bitwise_xor) WF_DETAIL_BINARY(bitwise_left_shift)
WF_DETAIL_BINARY(bitwise_right_shift) WF_DETAIL_BINARY(atan2) WF_DETAIL_BINARY(hypot)
WF_DETAIL_BINARY(logaddexp) WF_DETAIL_BINARY(copysign) WF_DETAIL_BINARY(nextafter)
WF_DETAIL_BINARY(matmul) WF_DETAIL_BINARY(outer) WF_DETAIL_BINARY(take_mask)
WF_DETAIL_TERNARY(fma) WF_DETAIL_TERNARY(where) WF_DETAIL_TERNARY(philox_low)
WF_DETAIL_TERNARY(philox_high) WF_DETAIL_TERNARY(set_mask)
WF_DETAIL_REDUCTION(sum) WF_DETAIL_REDUCTION(prod) WF_DETAIL_REDUCTION(mean)
WF_DETAIL_REDUCTION(any) WF_DETAIL_REDUCTION(all) WF_DETAIL_REDUCTION(count_nonzero)
WF_DETAIL_REDUCTION(min) WF_DETAIL_REDUCTION(max) WF_DETAIL_REDUCTION(argmin)
WF_DETAIL_REDUCTION(argmax) WF_DETAIL_REDUCTION(nansum) WF_DETAIL_REDUCTION(nanprod)
WF_DETAIL_REDUCTION(nanmean) WF_DETAIL_REDUCTION(nanmin) WF_DETAIL_REDUCTION(nanmax)
WF_DETAIL_REDUCTION(nanargmin) WF_DETAIL_REDUCTION(nanargmax)
WF_DETAIL_SPREAD(var) WF_DETAIL_SPREAD(nanvar) WF_DETAIL_SPREAD(nanstd)

/* As in NumPy: / is true division, % has the divisor's sign, and comparisons give arrays. */
WF_DETAIL_ASSIGNING(+, add) WF_DETAIL_ASSIGNING(-, sub) WF_DETAIL_ASSIGNING(*, mul)
WF_DETAIL_ASSIGNING(/, div) WF_DETAIL_ASSIGNING(%, remainder) WF_DETAIL_ASSIGNING(&, bitwise_and)
WF_DETAIL_ASSIGNING(|, bitwise_or) WF_DETAIL_ASSIGNING(^, bitwise_xor)
WF_DETAIL_ASSIGNING(<<, bitwise_left_shift) WF_DETAIL_ASSIGNING(>>, bitwise_right_shift)
WF_DETAIL_OPERATOR(==, equal) WF_DETAIL_OPERATOR(!=, not_equal) WF_DETAIL_OPERATOR(<, less)
WF_DETAIL_OPERATOR(<=, less_equal) WF_DETAIL_OPERATOR(>, greater)
WF_DETAIL_OPERATOR(>=, greater_equal) WF_DETAIL_OPERATOR(&&, logical_and)
WF_DETAIL_OPERATOR(||, logical_or)
inline array operator+(const array &x) { return positive(x); }
inline array operator-(const array &x) { return negative(x); }
inline array operator~(const array &x) { return bitwise_invert(x); }
inline array operator!(const array &x) { return logical_not(x); }
/* clang-format on */

#undef WF_DETAIL_UNARY
#undef WF_DETAIL_BINARY
#undef WF_DETAIL_TERNARY
#undef WF_DETAIL_REDUCTION
#undef WF_DETAIL_SPREAD
#undef WF_DETAIL_OPERATOR
#undef WF_DETAIL_ASSIGNING

/* wf_std, under a name that leaves std:: alone. */
inline array stddev(const array &x, const axes &over = all_axes, bool keepdims = false,
                    double correction = 0)
{
    return array::adopt(wf_std(x, over, keepdims, correction));
}
inline array astype(const array &x, wf_dtype dtype)
{
    return array::adopt(wf_astype(x, dtype));
}
/* {} is no bound. */
inline array clip(const array &x, const array &low, const array &high)
{
    return array::adopt(wf_clip(x, low, high));
}
inline array vecdot(const array &x, const array &y, int axis = -1)
{
    return array::adopt(wf_vecdot(x, y, axis));
}
inline array cumulative_sum(const array &x, int axis, bool include_initial = false)
{
    return array::adopt(wf_cumulative_sum(x, axis, include_initial));
}
inline array cumulative_prod(const array &x, int axis, bool include_initial = false)
{
    return array::adopt(wf_cumulative_prod(x, axis, include_initial));
}
inline array diff(const array &x, int axis = -1, int64_t order = 1)
{
    return array::adopt(wf_diff(x, axis, order));
}

/* Views. */
inline array reshape(const array &x, const shape &extents)
{
    return array::adopt(wf_reshape(x, extents));
}
inline array broadcast_to(const array &x, const shape &extents)
{
    return array::adopt(wf_broadcast_to(x, extents));
}
inline array tile(const array &x, const shape &repetitions)
{
    return array::adopt(wf_tile(x, repetitions));
}
inline array permute_dims(const array &x, const axes &order)
{
    return array::adopt(wf_permute_dims(x, order));
}
inline array squeeze(const array &x, const axes &removed = all_axes)
{
    return array::adopt(wf_squeeze(x, removed));
}
inline array expand_dims(const array &x, const axes &added)
{
    return array::adopt(wf_expand_dims(x, added));
}
inline array flip(const array &x, const axes &along = all_axes)
{
    return array::adopt(wf_flip(x, along));
}
inline array roll(const array &x, int64_t shift, const axes &along = all_axes)
{
    return array::adopt(wf_roll(x, shift, along));
}
inline array pad(const array &x, const shape &before, const shape &after,
                 wf_pad_mode mode = WF_PAD_CONSTANT, const array &value = 0)
{
    return array::adopt(wf_pad(x, before, after, mode, value));
}

namespace detail
{
inline std::vector<wf_array> handles(const std::vector<array> &arrays)
{
    return std::vector<wf_array>(arrays.begin(), arrays.end());
}

struct bindings {
    std::vector<const char *> names;
    std::vector<wf_array> values;
    explicit bindings(const std::vector<std::pair<std::string, array>> &bound)
    {
        for (const auto &[name, value] : bound) {
            names.push_back(name.c_str());
            values.push_back(value);
        }
    }
};

/* Of a C call that writes `count` new handles. */
template <typename Call> std::vector<array> results(size_t count, Call call)
{
    const scope temporaries;
    std::vector<wf_array> fresh(count);
    check(call(fresh.data()));
    std::vector<array> owned(count);
    for (size_t at = 0; at < count; at++)
        owned[at] = array::share(fresh[at]);
    return owned;
}
} // namespace detail

inline array concat(int axis, const std::vector<array> &arrays)
{
    return array::adopt(wf_concat(axis, arrays.size(), detail::handles(arrays).data()));
}
inline array stack(int axis, const std::vector<array> &arrays)
{
    return array::adopt(wf_stack(axis, arrays.size(), detail::handles(arrays).data()));
}

/* Indexing and updates. */
template <typename... Items>
array set_slice(const array &x, const array &value, const Items &...items)
{
    return array::adopt(WF_SET_SLICE(x, value, subscript(items)...));
}
inline array take(const array &x, const array &indices, int axis)
{
    return array::adopt(wf_take(x, indices, axis));
}
inline array take_along_axis(const array &x, const array &indices, int axis)
{
    return array::adopt(wf_take_along_axis(x, indices, axis));
}
inline array scatter(const array &x, const array &indices, const array &values, int axis,
                     wf_scatter_mode mode = WF_SCATTER_SET)
{
    return array::adopt(wf_scatter(x, indices, values, axis, mode));
}
inline array scatter_along_axis(const array &x, const array &indices, const array &values, int axis,
                                wf_scatter_mode mode = WF_SCATTER_SET)
{
    return array::adopt(wf_scatter_along_axis(x, indices, values, axis, mode));
}
inline array bincount(const array &indices, const array &weights = {}, int64_t minlength = 0)
{
    return array::adopt(wf_bincount(indices, weights, minlength));
}

/* Gradients: one for each variable. */
inline std::vector<array> grad(const array &y, const std::vector<array> &variables)
{
    return detail::results(variables.size(), [&](wf_array *gradients) {
        return wf_grad(gradients, y, variables.size(), detail::handles(variables).data());
    });
}
inline std::vector<array> vjp(const array &y, const array &cotangent,
                              const std::vector<array> &variables)
{
    return detail::results(variables.size(), [&](wf_array *gradients) {
        return wf_vjp(gradients, y, cotangent, variables.size(), detail::handles(variables).data());
    });
}

/* Every result of a formula: exprs("a + b, a - b", {{"a", x}, {"b", 2}}). */
inline std::vector<array> exprs(wf_context *where, const std::string &formula,
                                const std::vector<std::pair<std::string, array>> &bound = {})
{
    const detail::bindings split(bound);
    const auto count = static_cast<size_t>(
        detail::checked(wf_expr_result_count(formula.c_str()), WF_ERROR_FORMULA));
    return detail::results(count, [&](wf_array *results) {
        return wf_exprs(where, results, count, formula.c_str(), split.values.size(),
                        split.names.data(), split.values.data());
    });
}
inline std::vector<array> exprs(const std::string &formula,
                                const std::vector<std::pair<std::string, array>> &bound)
{
    return exprs(nullptr, formula, bound);
}

/* Evaluating and looking. In a loop, assign the new values and then eval them together. */
template <typename... Arrays> void eval(const Arrays &...arrays)
{
    check(WF_EVAL(arrays...));
}
inline void eval(const std::vector<array> &arrays)
{
    check(wf_eval(arrays.size(), detail::handles(arrays).data()));
}

template <typename... Arrays> std::string inspect(wf_format format, const Arrays &...arrays)
{
    const detail::scope temporaries;
    wf_status status = WF_OK;
    const char *text = wf_inspect(format, WF_DETAIL_LIST(wf_array, arrays...), &status);
    check(status);
    return text;
}

} // namespace weft

#endif
