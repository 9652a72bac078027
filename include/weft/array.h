/* Making arrays, and asking about them. Each new handle is a temporary: see lifetime.h. */
#ifndef WEFT_ARRAY_H
#define WEFT_ARRAY_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Weak scalars, as Python's numbers are in NumPy 2: they take the type of the array they meet.
 * They need no context and no release, and a new value never compiles a new kernel. */
WF_API wf_array wf_real(double value);
WF_API wf_array wf_int(int64_t value);
WF_API wf_array wf_uint(uint64_t value);
WF_API wf_array wf_bool(bool value);

/* "No array", which is what a wf_array that is all zero holds. */
#define WF_NO_ARRAY wf_no_array()
WF_API wf_array wf_no_array(void);
WF_API bool wf_is_no_array(wf_array array);

/* Copies row-major data. The copy is complete on return. */
WF_API wf_array wf_from_host(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data);

/* Borrows row-major data, with no copy on a CPU. It must not change while this handle lives.
 * When the handle ends, Weft copies the data if a live array still needs it. No result aliases
 * it. wf_read may overwrite it: the results come from the old contents, and this array and
 * those of its dependants that are not yet evaluated become errors. */
WF_API wf_array wf_wrap(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data);

/* None of these takes memory until it must. WF_NO_DTYPE chooses the type that NumPy would. */
WF_API wf_array wf_zeros(wf_context *context, wf_dtype dtype, wf_shape shape);
WF_API wf_array wf_ones(wf_context *context, wf_dtype dtype, wf_shape shape);
/* `value` is a weak scalar, or an array that broadcasts to `shape`. */
WF_API wf_array wf_full(wf_context *context, wf_dtype dtype, wf_shape shape, wf_array value);
/* `start`, `stop` and `step` are weak scalars. */
WF_API wf_array wf_arange(wf_context *context, wf_dtype dtype, wf_array start, wf_array stop,
                          wf_array step);
WF_API wf_array wf_linspace(wf_context *context, wf_dtype dtype, double start, double stop,
                            int64_t count, bool endpoint);
/* The same, for ends that are weak scalars or arrays. They broadcast together, and the result has a
 * new first axis of `count`. */
WF_API wf_array wf_linspace_between(wf_context *context, wf_dtype dtype, wf_array start,
                                    wf_array stop, int64_t count, bool endpoint);
/* Ones where column - row equals `diagonal`. */
WF_API wf_array wf_eye(wf_context *context, wf_dtype dtype, int64_t rows, int64_t columns,
                       int64_t diagonal);

/* Queries evaluate nothing. On failure they set wf_last_error and give WF_NO_DTYPE, -1, a shape
 * of rank -1, or NULL. A weak scalar has rank 0, no context, and the type bool, int64, uint64
 * (from 2^63 up), float64 or complex128. */
WF_API wf_dtype wf_dtype_of(wf_array array);
WF_API wf_shape wf_shape_of(wf_array array);
WF_API int wf_rank(wf_array array);
WF_API int64_t wf_extent(wf_array array, int axis);
WF_API int64_t wf_size(wf_array array);  /* in elements */
WF_API int64_t wf_bytes(wf_array array); /* as wf_read wants them */
WF_API wf_context *wf_context_of(wf_array array);
WF_API bool wf_is_weak(wf_array array);

WF_END_DECLARATIONS

#endif
