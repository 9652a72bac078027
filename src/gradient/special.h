/* Functions that only derivatives need, of float32 or float64 arrays. */
#ifndef WEFT_SRC_GRADIENT_SPECIAL_H
#define WEFT_SRC_GRADIENT_SPECIAL_H

#include <weft/types.h>

wf_array special_sech(wf_array x);
wf_array special_digamma(wf_array x);

#endif
