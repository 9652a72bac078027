/* The parts of FFTW 3.3.9 that Weft calls. The float32 library has the same, with another prefix.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against the real header. */
#ifndef WEFT_JIT_CPU_FFTW_API_H
#define WEFT_JIT_CPU_FFTW_API_H

#include "support/library.h"

#define FFTW_CONSTANTS(X) \
    X(FFTW_FORWARD, -1) X(FFTW_BACKWARD, 1) X(FFTW_UNALIGNED, 2) X(FFTW_ESTIMATE, 64)

#ifndef WEFT_VENDOR_HEADERS
typedef struct fftw_plan_s *fftw_plan;
typedef double fftw_complex[2];
typedef struct {
    ptrdiff_t n, is, os; /* the length, and the input's and the output's stride */
} fftw_iodim64;
enum { FFTW_CONSTANTS(LIBRARY_CONSTANT) };
#endif

typedef void fftw_parallel_loop(void *(*work)(char *), char *jobs, size_t job_bytes, int count,
                                void *user);

#define FFTW_AXES int, const fftw_iodim64 *, int, const fftw_iodim64 *

/* The names lack their prefix. */
#define FFTW_FUNCTIONS(X)                                                                     \
    X(int, init_threads, (void))                                                              \
    X(void, make_planner_thread_safe, (void))                                                 \
    X(void, threads_set_callback, (fftw_parallel_loop *, void *))                             \
    X(int, planner_nthreads, (void))                                                          \
    X(void, plan_with_nthreads, (int))                                                        \
    X(fftw_plan, plan_guru64_dft, (FFTW_AXES, fftw_complex *, fftw_complex *, int, unsigned)) \
    X(fftw_plan, plan_guru64_dft_r2c, (FFTW_AXES, double *, fftw_complex *, unsigned))        \
    X(fftw_plan, plan_guru64_dft_c2r, (FFTW_AXES, fftw_complex *, double *, unsigned))        \
    X(void, execute_dft, (fftw_plan, fftw_complex *, fftw_complex *))                         \
    X(void, execute_dft_r2c, (fftw_plan, double *, fftw_complex *))                           \
    X(void, execute_dft_c2r, (fftw_plan, fftw_complex *, double *))                           \
    X(void, destroy_plan, (fftw_plan))

#endif
