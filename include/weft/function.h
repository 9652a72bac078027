/* Functions that are compiled once and called many times, and loops. See docs/functions.md.
 *
 *     wf_array x = wf_placeholder(context, WF_F32, WF_SHAPE(1024));
 *     double gain = 2;
 *     wf_function *f = WF_COMPILE("tanh(gain * x)", x, gain);
 *     wf_call(f, (void *[]){out}, (const void *[]){in, &gain});
 *     wf_function_release(f);
 */
#ifndef WEFT_FUNCTION_H
#define WEFT_FUNCTION_H

#include "evaluate.h"
#include "formula_macros.h"
#include "types.h"

/* The most trips that any one loop may make. */
#define WF_MAX_TRIPS 1000000000

/* WF_COMPILE(formula, arguments...) names its arguments as WF_EXPR does. */
#define WF_COMPILE(...) \
    wf_detail_compile(NULL, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__))
#define WF_COMPILE_IN(context, ...) \
    wf_detail_compile(context, #__VA_ARGS__, WF_DETAIL_FORMULA_AND_VALUES(__VA_ARGS__))

WF_BEGIN_DECLARATIONS

/* It never changes, and any thread may use it. Release it before its context is closed. */
typedef struct wf_function wf_function;

/* An array with a type and a shape, but no data. Evaluating it is an error. */
WF_API wf_array wf_placeholder(wf_context *context, wf_dtype dtype, wf_shape shape);

/* The formula as a function of `values`, in their order. An array gives only its type and shape,
 * and a number its kind. A number that sets a shape is fixed at the value that it has here.
 * Gives NULL on failure; calls that are given that NULL fail with the reason. */
WF_API wf_function *wf_compile(wf_context *context, const char *formula, size_t count,
                               const char *const *names, const wf_array *values);

/* The same from a graph. Any other array that the results are built on is captured. */
WF_API wf_function *wf_function_make(size_t argument_count, const wf_array *placeholders,
                                     size_t result_count, const wf_array *results);

/* Accepts NULL. Arrays that were built with the function stay valid. */
WF_API void wf_function_release(wf_function *function);

/* Each is -1 on failure. */
WF_API int64_t wf_function_argument_count(const wf_function *function);
WF_API int64_t wf_function_result_count(const wf_function *function);

/* A placeholder with the type and shape of one result, as a temporary. */
WF_API wf_array wf_function_result(const wf_function *function, size_t position);

/* As wf_inspect, for what wf_call runs. */
WF_API const char *wf_function_inspect(const wf_function *function, wf_format format);

/* The function as one C99 file that needs no library, and has the bits of WF_OPT_PORTABLE_MATH.
 * It defines `name`, or "weft_formula" for NULL; see docs/export.md. The string and `status` are as
 * in wf_inspect. */
WF_API const char *wf_function_export(const wf_function *function, const char *name,
                                      wf_status *status);

/* Runs on row-major memory that lies on the context's device. On OpenCL each pointer is a cl_mem,
 * and on Vulkan an address from wf_vulkan_pointer. A number is a host pointer to a double, an
 * int64_t, a uint64_t or a bool. A result may be the very memory of an argument, but must not
 * overlap anything else. A GPU may still be running on return. */
WF_API wf_status wf_call(wf_function *function, void *const *results, const void *const *arguments);

/* The same on arrays and numbers, lazily. The results are temporaries; on failure each is the
 * error. `results` may overlap `arguments`. */
WF_API wf_status wf_apply(const wf_function *function, wf_array *results,
                          const wf_array *arguments);

/* for i in range(trips): state = body(state...). The body's first arguments are the state, one for
 * each of its results, and any others stay as they are given. If `count` is one less than the body
 * takes, its last argument is the counter i. The results are as in wf_apply. */
WF_API wf_status wf_loop(const wf_function *body, int64_t trips, wf_array *results, size_t count,
                         const wf_array *arguments);

/* while condition(arguments...): state = body(arguments...). Both take the same `count` arguments.
 * A condition with several elements stops each element by itself. */
WF_API wf_status wf_loop_while(const wf_function *condition, const wf_function *body,
                               wf_array *results, size_t count, const wf_array *arguments);

/* It is given memory as wf_call is, and the context's CUstream or cl_command_queue, or NULL on a
 * CPU or Vulkan. It must write all of each result, and nothing else. It may be called from any
 * thread that evaluates, and must not call Weft. Any status but WF_OK fails the evaluation. */
typedef wf_status wf_external_function(void *const *results, const void *const *arguments,
                                       void *stream, void *user);

/* Lazy arrays that the caller's own function computes. `models` gives each result's type and shape,
 * and may be placeholders. `user` must last for as long as they, or a function that is made from
 * them, may be evaluated. */
WF_API wf_status wf_external(wf_external_function *run, void *user, size_t result_count,
                             wf_array *results, const wf_array *models, size_t argument_count,
                             const wf_array *arguments);

/* Beneath the macros. */
WF_API wf_function *wf_detail_compile(wf_context *context, const char *spelling,
                                      const char *formula, size_t count, const wf_array *values);

WF_END_DECLARATIONS

#endif
