/* The ways to take a Fourier transform. Neither scales its result, which is a temporary. The
 * array is not empty, and is float32, float64 or complex as the kind needs. */
#ifndef WEFT_SRC_OPS_FFT_H
#define WEFT_SRC_OPS_FFT_H

#include "jit/fft.h"

/* fft_call.c: over the last `rank` axes. `length` is the last one's in the signal. */
bool fft_has_library(device *owner, wf_dtype real);
wf_array fft_by_library(fft_kind kind, wf_array x, int rank, int64_t length);

/* fft_generated.c: along one axis, from element-wise operations. */
wf_array fft_generate(fft_kind kind, wf_array x, int axis, int64_t length);

/* fft_gpu_call.c: of a complex array as pairs of reals, where gpu_fft_fits. */
wf_array fft_on_gpu(wf_array pairs, int axis, bool is_backward);

/* fft.c: the axis cut, or padded with zeros, to an extent. */
wf_array fft_resize(wf_array x, int axis, int64_t extent);

#endif
