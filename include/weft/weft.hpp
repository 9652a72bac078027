/* Weft for C++17: arrays that manage their handles, operators, and exceptions.
 *
 *     weft::context context;
 *     weft::array x = weft::from_host(context, {2, 3}, data);
 *     std::vector<float> y = (exp(x) / sum(exp(x), 1, true)).to_vector<float>(); // one kernel
 *
 * weft::NAME is wf_NAME, which the C headers describe. Here a failure throws at once, and no scope
 * is needed. An array converts to wf_array, so any C function takes one. */
#ifndef WEFT_WEFT_HPP
#define WEFT_WEFT_HPP

#include "cpp/array.hpp"
#include "cpp/compiled.hpp"
#include "cpp/devices.hpp"
#include "cpp/fft.hpp"
#include "cpp/functions.hpp"
#include "cpp/linalg.hpp"
#include "cpp/numeric.hpp"
#include "cpp/order.hpp"

/* WF_EXPR and WF_EXPR_IN, giving a weft::array. */
#define WEFT_EXPR(...)  \
    weft::array::adopt( \
        wf_detail_expr(nullptr, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__)))
#define WEFT_EXPR_IN(context, ...) \
    weft::array::adopt(            \
        wf_detail_expr(context, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__)))

/* WF_COMPILE and WF_COMPILE_IN, giving a weft::function. */
#define WEFT_COMPILE(...) \
    weft::function(       \
        wf_detail_compile(nullptr, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__)))
#define WEFT_COMPILE_IN(context, ...) \
    weft::function(                   \
        wf_detail_compile(context, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__)))

#endif
