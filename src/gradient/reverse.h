#ifndef WEFT_SRC_GRADIENT_REVERSE_H
#define WEFT_SRC_GRADIENT_REVERSE_H

#include <weft/types.h>

/* wf_vjp for several float outputs at once. For one, `cotangent` may be NULL, as in wf_grad. */
wf_status reverse_differentiate(wf_array *gradients, size_t output_count, const wf_array *outputs,
                                const wf_array *cotangent, size_t count, const wf_array *variables);

#endif
