/* Shifting and scaling standard draws. The parameters are numbers, or arrays that broadcast to the
 * draws' shape, and the result has the draws' type. Temporaries belong to the caller's scope. */
#ifndef WEFT_SRC_OPS_RANDOM_H
#define WEFT_SRC_OPS_RANDOM_H

#include <weft/types.h>

/* Each is a number, or an array of rank 0, that converts to uint64. */
typedef struct random_key {
    wf_array seed, stream;
} random_key;

/* As the public functions. */
wf_array random_uniform(wf_context *context, wf_dtype dtype, wf_shape shape, random_key key);
wf_array random_normal(wf_context *context, wf_dtype dtype, wf_shape shape, random_key key);
wf_array random_integers(wf_context *context, wf_dtype dtype, wf_shape shape, wf_array low,
                         wf_array high, random_key key);

/* These two leave it to the caller to put its name in the message. */
wf_status random_check_shape(wf_array parameter, wf_shape shape);
wf_status random_check_bounds(wf_dtype dtype, wf_array low, wf_array high);

/* Takes fractions in [0, 1) to values for which low <= value < high, wherever low < high. */
wf_array random_between(wf_array fractions, wf_array low, wf_array high);

/* mean + deviation * standard */
wf_array random_around(wf_array standard, wf_array mean, wf_array deviation);

#endif
