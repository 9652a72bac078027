/* Part of weft.hpp: weft::linalg::NAME is wf_linalg_NAME. Several results come as a std::array, so
 * that `auto [q, r] = linalg::qr(a)` works. */
#ifndef WEFT_CPP_LINALG_HPP
#define WEFT_CPP_LINALG_HPP

#include "functions.hpp"

#include <array>

namespace weft::detail
{
template <size_t Count, typename Call> std::array<array, Count> fixed_results(Call call)
{
    std::vector<array> fresh = results(Count, call);
    std::array<array, Count> owned;
    for (size_t at = 0; at < Count; at++)
        owned[at] = std::move(fresh[at]);
    return owned;
}
} // namespace weft::detail

namespace weft::linalg
{

inline array solve(const array &a, const array &b)
{
    return array::adopt(wf_linalg_solve(a, b));
}
inline array inv(const array &a)
{
    return array::adopt(wf_linalg_inv(a));
}
inline array matrix_power(const array &a, int64_t exponent)
{
    return array::adopt(wf_linalg_matrix_power(a, exponent));
}
inline array det(const array &a)
{
    return array::adopt(wf_linalg_det(a));
}
inline std::array<array, 2> slogdet(const array &a)
{
    return detail::fixed_results<2>([&](wf_array *out) { return wf_linalg_slogdet(out, a); });
}
inline array cholesky(const array &a, bool upper = false)
{
    return array::adopt(wf_linalg_cholesky(a, upper));
}
inline std::array<array, 2> eigh(const array &a, bool upper = false)
{
    return detail::fixed_results<2>([&](wf_array *out) { return wf_linalg_eigh(out, a, upper); });
}
inline std::array<array, 2> eig(const array &a)
{
    return detail::fixed_results<2>([&](wf_array *out) { return wf_linalg_eig(out, a); });
}
inline array eigvals(const array &a)
{
    return array::adopt(wf_linalg_eigvals(a));
}
inline array eigvalsh(const array &a, bool upper = false)
{
    return array::adopt(wf_linalg_eigvalsh(a, upper));
}
inline std::array<array, 2> qr(const array &a, bool complete = false)
{
    return detail::fixed_results<2>([&](wf_array *out) { return wf_linalg_qr(out, a, complete); });
}
inline std::array<array, 3> svd(const array &a, bool full = true)
{
    return detail::fixed_results<3>([&](wf_array *out) { return wf_linalg_svd(out, a, full); });
}
inline array svdvals(const array &a)
{
    return array::adopt(wf_linalg_svdvals(a));
}
inline array pinv(const array &a, const array &relative = {})
{
    return array::adopt(wf_linalg_pinv(a, relative));
}
inline array matrix_rank(const array &a, const array &relative = {}, const array &absolute = {})
{
    return array::adopt(wf_linalg_matrix_rank(a, relative, absolute));
}
inline std::array<array, 4> lstsq(const array &a, const array &b, const array &relative = {})
{
    return detail::fixed_results<4>(
        [&](wf_array *out) { return wf_linalg_lstsq(out, a, b, relative); });
}
inline array vector_norm(const array &x, const axes &over = all_axes, bool keepdims = false,
                         double order = 2)
{
    return array::adopt(wf_linalg_vector_norm(x, over, keepdims, order));
}
inline array norm(const array &x, const axes &over = all_axes, bool keepdims = false)
{
    return array::adopt(wf_linalg_norm(x, over, keepdims));
}
inline array matrix_norm(const array &a, bool keepdims = false,
                         wf_matrix_norm kind = WF_NORM_FROBENIUS)
{
    return array::adopt(wf_linalg_matrix_norm(a, keepdims, kind));
}

} // namespace weft::linalg

#endif
