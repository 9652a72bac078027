/* Reverse-mode gradients. A gradient is an ordinary lazy array, so it fuses like any other, and
 * can be differentiated again. */
#ifndef WEFT_GRADIENT_H
#define WEFT_GRADIENT_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* The same float values, as something to take gradients against. Each call makes a distinct
 * variable. While a handle to it lives, what is built on it keeps its history, even once it has
 * been evaluated. */
WF_API wf_array wf_variable(wf_array array);

/* The same values, which gradients treat as constant. */
WF_API wf_array wf_stop_gradient(wf_array array);

WF_END_DECLARATIONS

#endif
