/* Fourier transforms: the vendors', behind one interface, and Weft's own for GPUs. None of them
 * scales its result. */
#ifndef WEFT_JIT_FFT_H
#define WEFT_JIT_FFT_H

#include "jit/device.h"

enum { FFT_MAX_AXES = 3, FFT_MOST_PLANS = 32 };

typedef enum fft_kind {
    FFT_FORWARD,
    FFT_BACKWARD,
    FFT_FROM_REAL, /* forward; the last axis keeps length / 2 + 1 terms */
    FFT_TO_REAL    /* backward, from those terms, which it may overwrite */
} fft_kind;

/* Row-major, with the transformed axes last. It has no padding, so it can be a cache's key. */
typedef struct fft_shape {
    int64_t kind, is_double, batches, rank;
    int64_t lengths[FFT_MAX_AXES];
} fft_shape;

typedef struct fft_job {
    fft_shape shape;
    void *input, *output;
} fft_job;

typedef struct fft_library {
    library_function *prepare;   /* takes a real wf_dtype; it comes before each `transform` */
    library_function *transform; /* takes an fft_job */
    bool needs_symmetry;         /* FFT_TO_REAL is undefined unless its input is Hermitian */
} fft_library;

extern const fft_library fftw_transforms, cufft_transforms;

/* Weft's own kernels for a GPU: a complex transform along the middle of three axes. */
typedef struct gpu_fft_job {
    wf_dtype dtype; /* of each part */
    bool is_backward;
    int64_t outer, length, inner;
    void *input, *output;
    void *workspace; /* as large as those, if there are several passes */
} gpu_fft_job;

bool gpu_fft_fits(const device *owner, wf_dtype dtype, int64_t length);
int gpu_fft_passes(const device *owner, const gpu_fft_job *job);
wf_status gpu_fft(device *owner, const gpu_fft_job *job);

#endif
