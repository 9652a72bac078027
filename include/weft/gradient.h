/* Reverse-mode gradients. A gradient is an ordinary lazy array, so it fuses like any other, and
 * can be differentiated again. See docs/gradients.md. */
#ifndef WEFT_GRADIENT_H
#define WEFT_GRADIENT_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* The same float or complex values, as something to take gradients against. Each call makes a
 * distinct variable. While a handle to it lives, what is built on it keeps its history, even once
 * it has been evaluated. */
WF_API wf_array wf_variable(wf_array array);

/* The same values, which gradients treat as constant. */
WF_API wf_array wf_stop_gradient(wf_array array);

/* The gradient of `y`, a float array of one element, against each variable: a temporary with that
 * variable's type and shape, and zeros if `y` does not depend on it. On failure, each gradient is
 * the error. `gradients` may overlap `variables`. */
#define WF_GRAD(gradients, y, ...) wf_grad(gradients, y, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
WF_API wf_status wf_grad(wf_array *gradients, wf_array y, size_t count, const wf_array *variables);

/* The vector-Jacobian product, for a `y` of any shape: the gradient of sum(y * cotangent) with the
 * cotangent held fixed. The cotangent is cast to y's type, and broadcasts to its shape. */
#define WF_VJP(gradients, y, cotangent, ...) \
    wf_vjp(gradients, y, cotangent, WF_DETAIL_LIST(wf_array, __VA_ARGS__))
WF_API wf_status wf_vjp(wf_array *gradients, wf_array y, wf_array cotangent, size_t count,
                        const wf_array *variables);

WF_END_DECLARATIONS

#endif
