/* Factoring on the host. It serves the CPU, the interpreter, and devices with no library. */
#include "codegen/dtype.h"
#include "jit/cpu/lapack_api.h"
#include "jit/factor.h"
#include "support/float_mode.h"
#include "support/thread.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* OpenBLAS's threaded LU keeps large tables on the stack, so such work gets a thread of Weft's. */
enum { LEAST_THREADED_ELEMENTS = 4096 };

static struct {
    LAPACK_FUNCTIONS(LIBRARY_POINTER)
} lapack;

#define CALL(dtype, name, ...)                                                            \
    FACTOR_BY_TYPE(dtype, lapack.s##name, lapack.d##name, lapack.c##name, lapack.z##name, \
                   __VA_ARGS__)

/* What the routines for one matrix need beside its arrays. A length of -1 asks for the lengths. */
typedef struct scratch {
    void *numbers, *reals, *matrix;
    int *integers;
    int number_count, real_count, integer_count;
} scratch;

/* One matrix of the batch. */
typedef struct problem {
    const factor_job *job;
    void *operands[FACTOR_MOST_ARRAYS], *results[FACTOR_MOST_ARRAYS];
} problem;

wf_status lapack_prepare(void)
{
    static const char *const files[] = {"libopenblasp.so.0", "libopenblaso.so.0",
                                        "libopenblas.so.0",  "libflexiblas.so.3",
                                        "liblapack.so.3",    NULL};
    static const char *const symbols[] = {LAPACK_FUNCTIONS(LIBRARY_NAME) NULL};
    static library_once library = {.lock = PTHREAD_MUTEX_INITIALIZER};
    const library_request request = {.title = "LAPACK",
                                     .advice = "install OpenBLAS, which is Debian's libopenblas0",
                                     .variable = "WEFT_LAPACK_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    return library_load_once(&library, &request, &lapack);
}

static int shorter_side(const factor_job *job)
{
    return job->rows < job->columns ? job->rows : job->columns;
}

static size_t column_bytes(const factor_job *job)
{
    return (size_t)job->rows * (size_t)dtype_bytes(job->dtype);
}

static size_t matrix_bytes(const factor_job *job)
{
    return column_bytes(job) * (size_t)job->columns;
}

static double real_at(wf_dtype dtype, const void *memory, size_t position)
{
    return dtype_real_of(dtype) == WF_F32 ? ((const float *)memory)[position]
                                          : ((const double *)memory)[position];
}

/* The iterative routines may loop for long, or print a complaint, on what is not finite. */
static bool is_finite(const factor_job *job, const void *matrix)
{
    const size_t parts = dtype_is_complex(job->dtype) ? 2 : 1, height = (size_t)job->rows * parts;
    bool finite = true;
    for (size_t column = 0; column < (size_t)job->columns; column++)
        for (size_t at = job->kind == FACTOR_EIGH ? column * parts : 0; at < height; at++)
            finite &= isfinite(real_at(job->dtype, matrix, column * height + at)) != 0;
    return finite;
}

static void fill_with_nan(const problem *one)
{
    const bool is_single = dtype_real_of(one->job->dtype) == WF_F32;
    for (int which = 0; which < FACTOR_MOST_ARRAYS; which++) {
        const size_t count = one->job->results[which].stride / (is_single ? 4 : 8);
        for (size_t at = 0; is_single && at < count; at++)
            ((float *)one->results[which])[at] = NAN;
        for (size_t at = 0; !is_single && at < count; at++)
            ((double *)one->results[which])[at] = NAN;
    }
}

static int count_vectors(const factor_job *job, int side)
{
    return job->vectors == VECTORS_NONE   ? 0
           : job->vectors == VECTORS_THIN ? shorter_side(job)
                                          : side;
}

/* Each routine below gives LAPACK's `info`. For QR, the reflections' scales lie in `reals`. */
static int triangulate(const problem *one, const scratch *space)
{
    const factor_job *job = one->job;
    int info = 0;
    CALL(job->dtype, geqrf_, &job->rows, &job->columns, one->results[1], &job->rows, space->reals,
         space->numbers, &space->number_count, &info);
    return info;
}

static int form_q(const problem *one, const scratch *space)
{
    const factor_job *job = one->job;
    const int columns = count_vectors(job, job->rows), reflections = shorter_side(job);
    int info = 0;
    FACTOR_BY_TYPE(job->dtype, lapack.sorgqr_, lapack.dorgqr_, lapack.cungqr_, lapack.zungqr_,
                   &job->rows, &columns, &reflections, one->results[0], &job->rows, space->reals,
                   space->numbers, &space->number_count, &info);
    return info;
}

static int diagonalise(const problem *one, const scratch *space)
{
    const factor_job *job = one->job;
    const char *wanted = job->vectors == VECTORS_NONE ? "N" : "V";
    void *matrix = job->vectors == VECTORS_NONE ? space->matrix : one->results[1];
    int info = 0;
#define HEAD                                                                      \
    wanted, "L", &job->rows, matrix, &job->rows, one->results[0], space->numbers, \
        &space->number_count
#define TAIL space->integers, &space->integer_count, &info, 1, 1
    if (job->dtype == WF_F32)
        lapack.ssyevd_(HEAD, TAIL);
    else if (job->dtype == WF_F64)
        lapack.dsyevd_(HEAD, TAIL);
    else if (job->dtype == WF_C64)
        lapack.cheevd_(HEAD, space->reals, &space->real_count, TAIL);
    else
        lapack.zheevd_(HEAD, space->reals, &space->real_count, TAIL);
#undef HEAD
#undef TAIL
    return info;
}

static int decompose(const problem *one, const scratch *space)
{
    static const char *const wanted[] = {
        [VECTORS_NONE] = "N", [VECTORS_THIN] = "S", [VECTORS_SQUARE] = "A"};
    const factor_job *job = one->job;
    const int right_rows = job->vectors == VECTORS_NONE ? 1 : count_vectors(job, job->columns);
    int info = 0;
#define HEAD                                                                                     \
    wanted[job->vectors], &job->rows, &job->columns, space->matrix, &job->rows, one->results[1], \
        one->results[0], &job->rows, one->results[2], &right_rows, space->numbers,               \
        &space->number_count
    if (job->dtype == WF_F32)
        lapack.sgesdd_(HEAD, space->integers, &info, 1);
    else if (job->dtype == WF_F64)
        lapack.dgesdd_(HEAD, space->integers, &info, 1);
    else if (job->dtype == WF_C64)
        lapack.cgesdd_(HEAD, space->reals, space->integers, &info, 1);
    else
        lapack.zgesdd_(HEAD, space->reals, space->integers, &info, 1);
#undef HEAD
    return info;
}

/* For a real matrix, `reals` takes the real parts, the imaginary parts, and then the vectors. */
static int find_eigenvalues(const problem *one, const scratch *space)
{
    const factor_job *job = one->job;
    const int *side = &job->rows;
    const size_t step = space->number_count < 0 ? 0 : column_bytes(job);
    void *imaginary = (char *)space->reals + step, *packed = (char *)space->reals + 2 * step;
    int info = 0;
#define HEAD "N", job->vectors == VECTORS_NONE ? "N" : "V", side, space->matrix, side
#define REAL space->reals, imaginary, NULL, side, packed, side, space->numbers, &space->number_count
#define COMPLEX                                                                               \
    one->results[0], NULL, side, one->results[1], side, space->numbers, &space->number_count, \
        space->reals
    if (job->dtype == WF_F32)
        lapack.sgeev_(HEAD, REAL, &info, 1, 1);
    else if (job->dtype == WF_F64)
        lapack.dgeev_(HEAD, REAL, &info, 1, 1);
    else if (job->dtype == WF_C64)
        lapack.cgeev_(HEAD, COMPLEX, &info, 1, 1);
    else
        lapack.zgeev_(HEAD, COMPLEX, &info, 1, 1);
#undef HEAD
#undef REAL
#undef COMPLEX
    return info;
}

static void store_complex(wf_dtype part, void *memory, size_t position, double real,
                          double imaginary)
{
    if (part == WF_F32)
        memcpy((float *)memory + 2 * position, (float[]){(float)real, (float)imaginary},
               sizeof(float[2]));
    else
        memcpy((double *)memory + 2 * position, (double[]){real, imaginary}, sizeof(double[2]));
}

/* A conjugate pair's vectors come as two columns: the first one's real and imaginary parts. */
static void unpack_eigenvalues(const problem *one, const void *reals)
{
    const wf_dtype dtype = one->job->dtype;
    const size_t side = (size_t)one->job->rows;
    for (size_t column = 0; column < side; column++) {
        const double imaginary = real_at(dtype, reals, side + column);
        store_complex(dtype, one->results[0], column, real_at(dtype, reals, column), imaginary);
        const size_t first = (2 + column - (imaginary < 0)) * side;
        for (size_t row = 0; one->job->vectors != VECTORS_NONE && row < side; row++) {
            const double second = imaginary == 0 ? 0 : real_at(dtype, reals, first + side + row);
            store_complex(dtype, one->results[1], column * side + row,
                          real_at(dtype, reals, first + row), imaginary < 0 ? -second : second);
        }
    }
}

static int iterate(const problem *one, const scratch *space)
{
    const factor_kind kind = one->job->kind;
    return (kind == FACTOR_EIGH  ? diagonalise
            : kind == FACTOR_EIG ? find_eigenvalues
                                 : decompose)(one, space);
}

static problem problem_at(const factor_job *job, int64_t item)
{
    problem one = {.job = job};
    for (int which = 0; which < FACTOR_MOST_ARRAYS; which++) {
        one.operands[which] = factor_item(job->operands[which], item);
        one.results[which] = factor_item(job->results[which], item);
    }
    return one;
}

/* A length comes back as a float, which may have been rounded down. */
static double length_in(wf_dtype dtype, const void *answer)
{
    return real_at(dtype, answer, 0) * (1 + 0x1p-20) + 1;
}

static wf_status allocate_scratch(const factor_job *job, scratch *space)
{
    union answer {
        float narrow[2];
        double wide[2];
    } numbers = {0}, reals = {0};
    int integers = 1;
    const scratch query = {&numbers, &reals, &numbers, &integers, -1, -1, -1};
    const problem first = problem_at(job, 0);
    (job->kind == FACTOR_QR ? triangulate : iterate)(&first, &query);
    double number_count = length_in(job->dtype, &numbers);
    double real_count = length_in(job->dtype, &reals);
    const double shorter = shorter_side(job), longer = (double)job->rows + job->columns - shorter;
    if (job->kind == FACTOR_QR) {
        if (job->vectors != VECTORS_NONE)
            form_q(&first, &query);
        number_count = fmax(number_count, length_in(job->dtype, &numbers));
        real_count = 2 * shorter;
    } else if (job->kind == FACTOR_EIG) {
        real_count =
            shorter * (2 + (dtype_is_complex(job->dtype) ? 0 : count_vectors(job, job->rows)));
    } else if (job->kind == FACTOR_SVD) {
        integers = 8 * shorter_side(job);
        if (dtype_is_complex(job->dtype))
            real_count = job->vectors == VECTORS_NONE
                             ? 7 * shorter
                             : shorter * fmax(5 * shorter + 7, 2 * longer + 2 * shorter + 1);
    }
    if (number_count < 1 || number_count > INT_MAX || real_count > INT_MAX)
        return error_set(WF_ERROR_LIMIT, "a %d by %d matrix is too large for LAPACK's integers",
                         job->rows, job->columns);
    *space = (scratch){.number_count = (int)number_count,
                       .real_count = (int)real_count,
                       .integer_count = integers};
    space->numbers = malloc((size_t)space->number_count * (size_t)dtype_bytes(job->dtype));
    space->reals = malloc((size_t)space->real_count * sizeof(double));
    space->integers = malloc((size_t)integers * sizeof(int));
    const bool needs_copy =
        job->kind >= FACTOR_SVD || (job->kind == FACTOR_EIGH && job->vectors == VECTORS_NONE);
    space->matrix = needs_copy ? malloc(matrix_bytes(job)) : NULL;
    return space->numbers && space->reals && space->integers && (space->matrix || !needs_copy)
               ? WF_OK
               : error_out_of_memory();
}

static void factor_one(const problem *one, const scratch *space)
{
    const factor_job *job = one->job;
    const int *side = &job->rows;
    void *const *in = one->operands, *const *out = one->results;
    int info = 0;
    switch (job->kind) {
    case FACTOR_LU:
        memcpy(out[0], in[0], matrix_bytes(job));
        CALL(job->dtype, getrf_, side, side, out[0], side, out[1], &info);
        break;
    case FACTOR_SOLVE:
        memcpy(out[0], in[2], matrix_bytes(job));
        CALL(job->dtype, getrs_, job->transposed ? "T" : "N", side, &job->columns, in[0], side,
             in[1], out[0], side, &info, 1);
        break;
    case FACTOR_CHOLESKY:
        memcpy(out[0], in[0], matrix_bytes(job));
        CALL(job->dtype, potrf_, "U", side, out[0], side, out[1], 1);
        break;
    case FACTOR_QR:
        memcpy(out[1], in[0], matrix_bytes(job));
        triangulate(one, space);
        if (job->vectors != VECTORS_NONE) {
            memcpy(out[0], out[1], column_bytes(job) * (size_t)shorter_side(job));
            form_q(one, space);
        }
        break;
    case FACTOR_EIGH:
    case FACTOR_SVD:
    case FACTOR_EIG:
        memcpy(space->matrix ? space->matrix : out[1], in[0], matrix_bytes(job));
        if (!is_finite(job, in[0]) || iterate(one, space) != 0)
            fill_with_nan(one);
        else if (job->kind == FACTOR_EIG && !dtype_is_complex(job->dtype))
            unpack_eigenvalues(one, space->reals);
        break;
    }
}

static wf_status factor_all(void *state)
{
    const factor_job *job = state;
    scratch space = {0};
    const float_mode mode = float_mode_enter();
    const wf_status status = job->kind >= FACTOR_QR ? allocate_scratch(job, &space) : WF_OK;
    for (int64_t item = 0; status == WF_OK && item < job->count; item++) {
        const problem one = problem_at(job, item);
        factor_one(&one, &space);
    }
    float_mode_leave(mode);
    free(space.numbers);
    free(space.reals);
    free(space.integers);
    free(space.matrix);
    return status;
}

/* After fork a new thread is needed too, for the reason that blas.c gives. */
wf_status lapack_factor(const factor_job *job)
{
    TRY(lapack_prepare());
    const bool is_large = (int64_t)job->rows * job->columns >= LEAST_THREADED_ELEMENTS;
    return is_large || thread_survived_fork() ? thread_call(factor_all, (void *)job)
                                              : factor_all((void *)job);
}
