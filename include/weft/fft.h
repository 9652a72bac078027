/* Discrete Fourier transforms, with NumPy's meaning; see docs/complex.md. */
#ifndef WEFT_FFT_H
#define WEFT_FFT_H

#include "view.h"

WF_BEGIN_DECLARATIONS

/* Which direction is divided by the length. WF_FFT_ORTHO divides both by its square root. */
typedef enum wf_fft_norm { WF_FFT_BACKWARD = 0, WF_FFT_ORTHO = 1, WF_FFT_FORWARD = 2 } wf_fft_norm;

/* Along one axis, which is first cut, or padded with zeros, to suit `length`. That is the length of
 * the whole signal, and may be WF_NONE. */
WF_API wf_array wf_fft_fft(wf_array x, int64_t length, int axis, wf_fft_norm norm);
WF_API wf_array wf_fft_ifft(wf_array x, int64_t length, int axis, wf_fft_norm norm);
WF_API wf_array wf_fft_rfft(wf_array x, int64_t length, int axis, wf_fft_norm norm);
WF_API wf_array wf_fft_irfft(wf_array x, int64_t length, int axis, wf_fft_norm norm);
WF_API wf_array wf_fft_hfft(wf_array x, int64_t length, int axis, wf_fft_norm norm);
WF_API wf_array wf_fft_ihfft(wf_array x, int64_t length, int axis, wf_fft_norm norm);

/* Along several. `lengths` has one for each axis, or is WF_SHAPE(); with some, WF_ALL_AXES means
 * that many last axes. The real forms halve the axis that is named last. */
WF_API wf_array wf_fft_fftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm);
WF_API wf_array wf_fft_ifftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm);
WF_API wf_array wf_fft_rfftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm);
WF_API wf_array wf_fft_irfftn(wf_array x, wf_shape lengths, wf_axes axes, wf_fft_norm norm);

/* The frequency of each term, for samples that are `spacing` apart. */
WF_API wf_array wf_fft_fftfreq(wf_context *context, wf_dtype dtype, int64_t length,
                               wf_array spacing);
WF_API wf_array wf_fft_rfftfreq(wf_context *context, wf_dtype dtype, int64_t length,
                                wf_array spacing);

/* Move frequency 0 to the middle, and back. */
WF_API wf_array wf_fft_fftshift(wf_array x, wf_axes axes);
WF_API wf_array wf_fft_ifftshift(wf_array x, wf_axes axes);

WF_END_DECLARATIONS

#endif
