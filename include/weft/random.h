/* Random numbers from Philox 4x32-10. They take no memory, and fuse as any other operation does.
 *
 * An element depends on the seed, the stream and its own row-major position, and on nothing else,
 * so a call that is repeated gives the same array. For fresh numbers, give each draw, step of a
 * loop or process its own stream. A new seed or stream compiles nothing. */
#ifndef WEFT_RANDOM_H
#define WEFT_RANDOM_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Floats from 0 up to but not including 1; the same bits on every device. For these two,
 * WF_NO_DTYPE is the default float. */
WF_API wf_array wf_random_uniform(wf_context *context, wf_dtype dtype, wf_shape shape,
                                  uint64_t seed, uint64_t stream);
/* Floats of mean 0 and variance 1; the same on every device to within a few roundings. */
WF_API wf_array wf_random_normal(wf_context *context, wf_dtype dtype, wf_shape shape, uint64_t seed,
                                 uint64_t stream);

/* Integers from `low` up to but not including `high`; the same on every device. No value's chance
 * is off by more than one part in 2^64. WF_NO_DTYPE is int64. The bounds are weak integers, or
 * arrays of integers that broadcast to `shape`. An array is not evaluated to check it: it is
 * clipped to the type's range, and an element whose range is empty is `low`. */
WF_API wf_array wf_random_integers(wf_context *context, wf_dtype dtype, wf_shape shape,
                                   wf_array low, wf_array high, uint64_t seed, uint64_t stream);

/* The generator itself, element-wise on integers, which become uint64. The counter's low half is
 * `position` and its high half `stream`; the key is `seed`. Each gives one half of the 128 bits,
 * and a kernel that uses both runs the rounds once. */
WF_API wf_array wf_philox_low(wf_array position, wf_array seed, wf_array stream);
WF_API wf_array wf_philox_high(wf_array position, wf_array seed, wf_array stream);

WF_END_DECLARATIONS

#endif
