/* Part of weft.hpp: complex numbers and Fourier transforms. */
#ifndef WEFT_CPP_FFT_HPP
#define WEFT_CPP_FFT_HPP

#include "array.hpp"

namespace weft
{

inline array complex_from(const array &real, const array &imaginary)
{
    return array::adopt(wf_complex_from(real, imaginary));
}

#define WF_DETAIL_PART(name)               \
    inline array name(const array &x)      \
    {                                      \
        return array::adopt(wf_##name(x)); \
    }
#define WF_DETAIL_ALONG_ONE(name)                                              \
    inline array name(const array &x, int64_t length = WF_NONE, int axis = -1, \
                      wf_fft_norm norm = WF_FFT_BACKWARD)                      \
    {                                                                          \
        return array::adopt(wf_##name(x, length, axis, norm));                 \
    }
#define WF_DETAIL_ALONG_MANY(name)                                                             \
    inline array name(const array &x, const shape &lengths = {}, const axes &along = all_axes, \
                      wf_fft_norm norm = WF_FFT_BACKWARD)                                      \
    {                                                                                          \
        return array::adopt(wf_##name(x, lengths, along, norm));                               \
    }
#define WF_DETAIL_FREQUENCIES(name)                                                                \
    inline array name(wf_context *where, wf_dtype dtype, int64_t length, const array &spacing = 1) \
    {                                                                                              \
        return array::adopt(wf_##name(where, dtype, length, spacing));                             \
    }
#define WF_DETAIL_SHIFT(name)                                       \
    inline array name(const array &x, const axes &along = all_axes) \
    {                                                               \
        return array::adopt(wf_##name(x, along));                   \
    }

/* clang-format off */
WF_DETAIL_PART(real_part) WF_DETAIL_PART(imag_part) WF_DETAIL_PART(conj) WF_DETAIL_PART(angle)
WF_DETAIL_ALONG_ONE(fft_fft) WF_DETAIL_ALONG_ONE(fft_ifft) WF_DETAIL_ALONG_ONE(fft_rfft)
WF_DETAIL_ALONG_ONE(fft_irfft) WF_DETAIL_ALONG_ONE(fft_hfft) WF_DETAIL_ALONG_ONE(fft_ihfft)
WF_DETAIL_ALONG_MANY(fft_fftn) WF_DETAIL_ALONG_MANY(fft_ifftn) WF_DETAIL_ALONG_MANY(fft_rfftn)
WF_DETAIL_ALONG_MANY(fft_irfftn) WF_DETAIL_FREQUENCIES(fft_fftfreq)
WF_DETAIL_FREQUENCIES(fft_rfftfreq) WF_DETAIL_SHIFT(fft_fftshift) WF_DETAIL_SHIFT(fft_ifftshift)
/* clang-format on */

#undef WF_DETAIL_PART
#undef WF_DETAIL_ALONG_ONE
#undef WF_DETAIL_ALONG_MANY
#undef WF_DETAIL_FREQUENCIES
#undef WF_DETAIL_SHIFT

} // namespace weft

#endif
