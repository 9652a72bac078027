/* The machinery beneath WF_EXPR. Nothing here is meant to be used by name. */
#ifndef WEFT_FORMULA_MACROS_H
#define WEFT_FORMULA_MACROS_H

#include "array.h"
#include "complex.h"

/* WF_DETAIL_VALUE makes a wf_array of an array or a number, and of nothing else. */
#ifdef __cplusplus
extern "C++" {
#include <complex>
#include <type_traits>
namespace wf_detail
{
inline wf_array value(wf_array array)
{
    return array;
}
template <typename Real> wf_array value(std::complex<Real> number)
{
    return wf_complex(static_cast<double>(number.real()), static_cast<double>(number.imag()));
}
template <typename Number,
          typename = std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>>>
wf_array value(Number number)
{
    if constexpr (std::is_same_v<Number, bool>)
        return wf_bool(number);
    else if constexpr (std::is_floating_point_v<Number>)
        return wf_real(static_cast<double>(number));
    else if constexpr (std::is_unsigned_v<Number>)
        return wf_uint(number);
    else
        return wf_int(static_cast<int64_t>(number));
}
} // namespace wf_detail
}
#define WF_DETAIL_VALUE(x) wf_detail::value(x)
#define WF_DETAIL_VALUE_LIST(...) std::initializer_list<wf_array>{__VA_ARGS__ wf_array{}}.begin()
#else
static inline wf_array wf_detail_array(wf_array array)
{
    return array;
}
static inline wf_array wf_detail_real(long double number)
{
    return wf_real((double)number);
}
static inline wf_array wf_detail_complex(double _Complex number)
{
    const union {
        double _Complex whole;
        double parts[2];
    } pun = {number};
    return wf_complex(pun.parts[0], pun.parts[1]);
}
/* clang-format off */
#define WF_DETAIL_VALUE(x)                                                                    \
    _Generic((x), wf_array: wf_detail_array, bool: wf_bool,                            \
             float: wf_real, double: wf_real, long double: wf_detail_real,             \
             float _Complex: wf_detail_complex, double _Complex: wf_detail_complex,    \
             char: wf_int, signed char: wf_int, short: wf_int, int: wf_int,            \
             long: wf_int, long long: wf_int,                                          \
             unsigned char: wf_uint, unsigned short: wf_uint, unsigned: wf_uint,       \
             unsigned long: wf_uint, unsigned long long: wf_uint)(x)
/* clang-format on */
#define WF_DETAIL_VALUE_LIST(...) ((const wf_array[]){__VA_ARGS__{0, 0}})
#endif

/* Expands to the formula, the number of values after it, and a pointer to them. The formula is
 * part of the variable arguments because C11 does not allow those to be empty. */
#define WF_DETAIL_FORMULA_AND_VALUES(...) \
    WF_DETAIL_FORMULA_COUNTED(WF_DETAIL_VALUE_COUNT(__VA_ARGS__), __VA_ARGS__)
#define WF_DETAIL_FORMULA_COUNTED(count, ...) WF_DETAIL_FORMULA_PASTED(count, __VA_ARGS__)
#define WF_DETAIL_FORMULA_PASTED(count, ...) \
    WF_DETAIL_FIRST(__VA_ARGS__, 0), count,  \
        WF_DETAIL_VALUE_LIST(WF_DETAIL_VALUES_##count(__VA_ARGS__))
#define WF_DETAIL_FIRST(first, ...) first
#define WF_DETAIL_VALUE_COUNT(...)                                                                \
    WF_DETAIL_PICK_COUNT(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, \
                         17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0)
#define WF_DETAIL_PICK_COUNT(f, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15,  \
                             a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, \
                             a30, a31, a32, count, ...)                                            \
    count

#define WF_DETAIL_VALUES_0(f)
#define WF_DETAIL_VALUES_1(f, a) WF_DETAIL_VALUE(a),
#define WF_DETAIL_VALUES_2(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_1(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_3(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_2(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_4(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_3(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_5(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_4(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_6(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_5(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_7(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_6(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_8(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_7(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_9(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_8(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_10(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_9(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_11(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_10(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_12(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_11(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_13(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_12(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_14(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_13(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_15(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_14(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_16(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_15(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_17(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_16(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_18(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_17(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_19(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_18(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_20(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_19(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_21(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_20(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_22(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_21(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_23(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_22(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_24(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_23(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_25(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_24(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_26(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_25(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_27(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_26(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_28(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_27(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_29(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_28(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_30(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_29(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_31(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_30(f, __VA_ARGS__)
#define WF_DETAIL_VALUES_32(f, a, ...) WF_DETAIL_VALUE(a), WF_DETAIL_VALUES_31(f, __VA_ARGS__)

#endif
