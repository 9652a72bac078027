#include "src/ops/matmul_call.h"

#include "codegen/scalar.h"
#include "src/graph/shape.h"

#include <weft/weft.h>

enum { LEFT, RIGHT };

static const gemm_library *library_of(const device *owner)
{
    switch (device_backend(owner)) {
    case WF_BACKEND_CPU:
        return &blas_gemm;
    case WF_BACKEND_CUDA:
        return &cublas_gemm;
    case WF_BACKEND_OPENCL:
        return &clblast_gemm;
    default:
        return NULL;
    }
}

bool matmul_fits(const device *owner, const gemm_shape *shape)
{
    const gemm_library *library = library_of(owner);
    return (shape->batches | shape->rows | shape->columns | shape->depth) <= INT32_MAX &&
           (!library || !library->fits || library->fits(shape));
}

wf_status matmul_prepare(device *owner, wf_dtype dtype)
{
    const gemm_library *library = library_of(owner);
    if (!library || !dtype_is_float(dtype) || (dtype_is_half(dtype) && !library->has_halves))
        return error_set(WF_ERROR_UNAVAILABLE, "%s has no library for products of %s",
                         device_name(owner), wf_dtype_name(dtype));
    return device_prepare_library(owner, library->prepare, &dtype);
}

/* The stored axis of an operand that is summed over, or the other axis of its matrices. */
static int matrix_axis(const call_site *site, int side, bool summed)
{
    const bool is_last = (summed == (side == LEFT)) != (site->options[side] != 0);
    return (int)site->operands[side].shape.rank - (is_last ? 1 : 2);
}

static int64_t matrix_extent(const call_site *site, int side, bool summed)
{
    return site->operands[side].shape.extents[matrix_axis(site, side, summed)];
}

static int64_t count_matrices(const array_type *of)
{
    return extents_product(of->shape.extents, 0, of->shape.rank - 2);
}

/* wf_matmul has checked that the operands fit. */
static wf_status find_results(call_site *site)
{
    wf_shape shape = {0};
    for (int side = LEFT; side <= RIGHT; side++)
        (void)shape_broadcast(&shape, (int)site->operands[side].shape.rank - 2,
                              site->operands[side].shape.extents);
    for (int side = LEFT; side <= RIGHT; side++)
        shape.extents[shape.rank++] = matrix_extent(site, side, false);
    site->results[0] = (array_type){site->operands[LEFT].dtype, shape};
    return WF_OK;
}

static void print(const call_site *site, text *out)
{
    text_print(out, "out0 = in0%s @ in1%s", site->options[LEFT] ? ".mT" : "",
               site->options[RIGHT] ? ".mT" : "");
}

static gemm_matrix lay_out(void *memory, int64_t rows, int64_t columns, bool transposed,
                           bool shared)
{
    return (gemm_matrix){.memory = memory,
                         .transposed = transposed,
                         .row_stride = (int)(transposed ? rows : columns),
                         .batch_stride = shared ? 0 : rows * columns};
}

static gemm_job describe_job(const call_site *site, const call_memory *memory)
{
    const gemm_shape shape = {.dtype = site->results[0].dtype,
                              .batches = count_matrices(&site->results[0]),
                              .rows = matrix_extent(site, LEFT, false),
                              .columns = matrix_extent(site, RIGHT, false),
                              .depth = matrix_extent(site, LEFT, true)};
    return (gemm_job){
        .shape = shape,
        .left = lay_out(memory->operands[LEFT], shape.rows, shape.depth, site->options[LEFT],
                        count_matrices(&site->operands[LEFT]) == 1),
        .right = lay_out(memory->operands[RIGHT], shape.depth, shape.columns, site->options[RIGHT],
                         count_matrices(&site->operands[RIGHT]) == 1),
        .result = lay_out(memory->results[0], shape.rows, shape.columns, false, false),
        .fast_math = site->fast_math};
}

static long double element(wf_dtype dtype, const gemm_matrix *matrix, int64_t batch, int64_t row,
                           int64_t column)
{
    const int64_t position =
        matrix->transposed ? column * matrix->row_stride + row : row * matrix->row_stride + column;
    return scalar_load(dtype, matrix->memory, batch * matrix->batch_stride + position).real;
}

static void reference(const call_site *site, const call_memory *memory)
{
    const gemm_job job = describe_job(site, memory);
    const gemm_shape *shape = &job.shape;
    for (int64_t at = 0; at < shape->batches * shape->rows * shape->columns; at++) {
        const int64_t batch = at / shape->columns / shape->rows;
        const int64_t row = at / shape->columns % shape->rows, column = at % shape->columns;
        long double sum = 0;
        for (int64_t step = 0; step < shape->depth; step++)
            sum += element(shape->dtype, &job.left, batch, row, step) *
                   element(shape->dtype, &job.right, batch, step, column);
        scalar_store(shape->dtype, job.result.memory, at, (scalar){.real = (double)sum});
    }
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    gemm_job job = describe_job(site, memory);
    TRY(matmul_prepare(owner, job.shape.dtype));
    /* A batch that is multiplied by one matrix is one tall matrix, which a library does faster. */
    gemm_shape tall = job.shape;
    tall.rows *= tall.batches;
    tall.batches = 1;
    if (job.right.batch_stride == 0 && job.left.batch_stride != 0 && !job.left.transposed &&
        matmul_fits(owner, &tall)) {
        job.left.batch_stride *= job.shape.batches;
        job.result.batch_stride *= job.shape.batches;
        job.shape = tall;
    }
    return device_run_library(owner, library_of(owner)->multiply, &job);
}

static wf_array transposed_if(bool condition, wf_array matrices)
{
    wf_axes order = {.count = wf_rank(matrices)};
    for (int64_t axis = 0; axis < order.count; axis++)
        order.axes[axis] = axis < order.count - 2 ? axis : 2 * order.count - 3 - axis;
    return condition ? wf_permute_dims(matrices, order) : matrices;
}

/* For an operand that is stored transposed, the whole product is transposed by swapping its
 * factors, so that the result comes out in the stored order. */
static wf_array pull_back(const call_pullback *through, int which)
{
    const int64_t *is_transposed = through->options;
    const bool swapped = is_transposed[which];
    const wf_array g = transposed_if(swapped, through->cotangent);
    const wf_array other =
        transposed_if(is_transposed[1 - which] == swapped, through->operands[1 - which]);
    return (which == LEFT) != swapped ? wf_matmul(g, other) : wf_matmul(other, g);
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    const int rank = (int)site->results[result].shape.rank;
    if (axis == matrix_axis(site, which, true))
        return CALL_AXIS_SUMMED;
    if (axis == matrix_axis(site, which, false))
        return rank - (which == LEFT ? 2 : 1);
    return axis + rank - (int)site->operands[which].shape.rank;
}

const call_descriptor matmul_call = {.name = "matmul",
                                     .summary = "a matrix product, by the vendor's library",
                                     .operand_count = 2,
                                     .result_count = 1,
                                     .find_results = find_results,
                                     .print = print,
                                     .reference = reference,
                                     .run = run,
                                     .pull_back = pull_back,
                                     .follow_axis = follow_axis};
