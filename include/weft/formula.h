/* Formulas: NumPy's notation, without `np.`, over C's variables. See docs/formulas.md.
 *
 *     wf_array y = WF_EXPR("w / sum(w, axis=1, keepdims=True) * gain", w, gain);
 *
 * Each argument is evaluated once, and bound under its own name (`p->u` and `s.u` as `u`) and as
 * $1, $2, ... It is a wf_array or a C number; any other type does not compile. One that the
 * formula does not use may be anything, even an error. Parsing is cached by content. */
#ifndef WEFT_FORMULA_H
#define WEFT_FORMULA_H

#include "formula_macros.h"
#include "types.h"

#define WF_MAX_FORMULA_BYTES 1048576
#define WF_MAX_FORMULA_NESTING 200

/* WF_EXPR(formula, arguments...) gives the result as a temporary. Up to 32 arguments. */
#define WF_EXPR(...) wf_detail_expr(NULL, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__))

/* WF_EXPR_IN(context, formula, arguments...) is for a formula with no array to give it a context.
 */
#define WF_EXPR_IN(context, ...) \
    wf_detail_expr(context, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__))

/* WF_EXPRS(results, result_count, formula, arguments...) is for several results. */
#define WF_EXPRS(results, result_count, ...)                   \
    wf_detail_exprs(NULL, results, result_count, #__VA_ARGS__, \
                    WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__))
#define WF_EXPRS_IN(context, results, result_count, ...)          \
    wf_detail_exprs(context, results, result_count, #__VA_ARGS__, \
                    WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__))

WF_BEGIN_DECLARATIONS

/* For other languages, and for names known only at run time. `names`, or any one of them, may be
 * NULL. `context` is where the formula makes new arrays; NULL takes that of the values. */
WF_API wf_array wf_expr(wf_context *context, const char *formula, size_t count,
                        const char *const *names, const wf_array *values);

/* The formula must have exactly `result_count` results. On failure, each of them is the error.
 * `results` may overlap `values`. */
WF_API wf_status wf_exprs(wf_context *context, wf_array *results, size_t result_count,
                          const char *formula, size_t count, const char *const *names,
                          const wf_array *values);

/* How many results the formula has, or -1 if it does not parse. */
WF_API int64_t wf_expr_result_count(const char *formula);

/* Beneath the macros. `spelling` is the C text of the formula and the values, with its commas. */
WF_API wf_array wf_detail_expr(wf_context *context, const char *spelling, const char *formula,
                               size_t count, const wf_array *values);
WF_API wf_status wf_detail_exprs(wf_context *context, wf_array *results, size_t result_count,
                                 const char *spelling, const char *formula, size_t count,
                                 const wf_array *values);

WF_END_DECLARATIONS

#endif
