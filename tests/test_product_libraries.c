/* Products by the vendor's library, at sizes that reach each of its paths. Elements are small whole
 * numbers, so sums are exact in any order, and Freivalds' check compares them exactly. */
#include "jit/opencl/platform.h"
#include "src/graph/context.h"
#include "src/ops/matmul_call.h"
#include "tests/device/child.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/cuda.h>
#include <weft/host.h>
#include <weft/opencl.h>

enum { FORMS = 16, THREADS = 8, PATIENCE_SECONDS = 60, USE_HOST_POINTER = 1 << 3 };

/* The bits of a form. */
enum { LEFT_TRANSPOSED = 1, RIGHT_TRANSPOSED = 2, LEFT_SHARED = 4, RIGHT_SHARED = 8, STRIDED = 16 };

typedef struct sizes {
    int64_t batches, rows, depth, columns;
} sizes;

static uint64_t scramble(uint64_t number)
{
    number = (number + 1) * 0x9E3779B97F4A7C15;
    return (number ^ number >> 29) * 0xBF58476D1CE4E5B9;
}

static wf_array filled(wf_context *context, wf_dtype dtype, wf_shape shape)
{
    static _Atomic uint64_t seed;
    const size_t size = (size_t)(shape.extents[0] * shape.extents[1] * shape.extents[2]);
    const uint64_t first = atomic_fetch_add(&seed, size);
    int8_t *values = malloc(size);
    for (size_t at = 0; at < size; at++)
        values[at] = (int8_t)((int)(scramble(first + at) >> 61) - 4);
    const wf_array array = wf_astype(wf_from_host(context, WF_I8, shape, values), dtype);
    free(values);
    assert_ok(WF_EVAL(array));
    return array;
}

static wf_array operand_of(wf_context *context, wf_dtype dtype, int64_t batches, int64_t rows,
                           int64_t columns, bool is_transposed, bool is_strided)
{
    const int64_t step = is_strided ? 2 : 1;
    wf_array stored = filled(context, dtype,
                             is_transposed ? WF_SHAPE(batches, columns, rows * step)
                                           : WF_SHAPE(batches, rows, columns * step));
    if (is_strided)
        stored = WF_EXPR("stored[:, ::-1, 1::2]", stored);
    return is_transposed ? WF_EXPR("stored.mT", stored) : stored;
}

/* Each of the batch's matrices times its vector, modulo 2^64. Frees `vectors`. */
static uint64_t *apply(wf_array matrices, int64_t batches, uint64_t *vectors)
{
    const int64_t rows = wf_extent(matrices, 1), columns = wf_extent(matrices, 2);
    const int64_t stride = wf_extent(matrices, 0) == 1 ? 0 : rows * columns;
    const size_t bytes = (size_t)wf_size(matrices) * sizeof(double);
    double *values = malloc(bytes);
    assert_ok(wf_read(wf_astype(matrices, WF_F64), values, bytes));
    uint64_t *results = calloc((size_t)(batches * rows), sizeof *results);
    for (int64_t row = 0; row < batches * rows; row++) {
        const double *elements = values + row / rows * stride + row % rows * columns;
        const uint64_t *vector = vectors + row / rows * columns;
        for (int64_t at = 0; at < columns; at++) {
            if (!(elements[at] > -1e9 && elements[at] < 1e9) ||
                elements[at] != (double)(int64_t)elements[at])
                fail_msg("%g is not a small whole number", elements[at]);
            results[row] += (uint64_t)(int64_t)elements[at] * vector[at];
        }
    }
    free(values);
    free(vectors);
    return results;
}

static uint64_t *probes(int64_t count)
{
    uint64_t *vectors = calloc((size_t)count, sizeof *vectors);
    for (int64_t at = 0; at < count; at++)
        vectors[at] = scramble((uint64_t)at) >> 8 | 1;
    return vectors;
}

static bool is_product(wf_array product, wf_array x, wf_array y)
{
    const int64_t batches = wf_extent(product, 0), count = batches * wf_extent(product, 2);
    uint64_t *found = apply(product, batches, probes(count));
    uint64_t *expected = apply(x, batches, apply(y, batches, probes(count)));
    const bool agree =
        memcmp(found, expected, (size_t)(batches * wf_extent(product, 1)) * sizeof *found) == 0;
    free(found);
    free(expected);
    return agree;
}

static void need_library(wf_context *context)
{
    if (matmul_prepare(context->device, WF_F32) != WF_OK) {
        print_message("%s\n", wf_last_error());
        skip();
    }
}

/* A 16-bit product is the exact one, rounded once. */
static bool is_rounded_product(wf_array product, wf_array x, wf_array y)
{
    const wf_array exact = WF_EXPR("float32(x) @ float32(y)", x, y);
    int64_t wrong = -1;
    assert_ok(WF_EVAL(exact));
    assert_int_equal(wf_dtype_of(product), wf_dtype_of(x));
    assert_ok(
        wf_read_int(WF_EXPR("sum(product != astype(exact, x.dtype))", product, exact, x), &wrong));
    return wrong == 0 && is_product(exact, x, y);
}

static void check_form(wf_context *context, wf_dtype dtype, sizes size, unsigned form)
{
    need_library(context);
    const wf_scope scope = wf_scope_begin();
    const wf_array x = operand_of(context, dtype, form & LEFT_SHARED ? 1 : size.batches, size.rows,
                                  size.depth, form & LEFT_TRANSPOSED, form & STRIDED);
    const wf_array y =
        operand_of(context, dtype, form & RIGHT_SHARED ? 1 : size.batches, size.depth, size.columns,
                   form & RIGHT_TRANSPOSED, form & STRIDED);
    const wf_array product = wf_matmul(x, y);
    assert_contains(WF_INSPECT(WF_AS_PLAN, product), "by the vendor's library");
    assert_ok(WF_EVAL(product));
    if (!(dtype_is_half(dtype) ? is_rounded_product : is_product)(product, x, y))
        fail_msg("%s, form %u: %" PRId64 " of %" PRId64 " by %" PRId64 " by %" PRId64,
                 wf_dtype_name(dtype), form, size.batches, size.rows, size.depth, size.columns);
    assert_ok(wf_scope_end(scope));
}

static void check_every_form(wf_context *context, sizes size)
{
    for (unsigned form = 0; form < FORMS; form++)
        check_form(context, WF_F32, size, form);
    check_form(context, WF_F32, size, STRIDED | LEFT_TRANSPOSED | LEFT_SHARED);
    check_form(context, WF_F64, size, STRIDED | RIGHT_TRANSPOSED);
    check_form(context, WF_F64, size, LEFT_TRANSPOSED | LEFT_SHARED);
    check_form(context, WF_F64, size, LEFT_TRANSPOSED | RIGHT_SHARED);
}

/* A multiple of any tile, and past the size at which the library takes to its blocked or indirect
 * kernels. CLBlast's tables put that at up to 1024 on a CPU and 1984 on a GPU. */
static int64_t large_side(wf_context *context)
{
    if (harness_device_is("cpu"))
        return 512;
    return device_target(context->device)->features & TARGET_LOOPED_THREADS ? 1024 : 2048;
}

static void small_matrices_in_every_form(void **state)
{
    check_every_form(*state, (sizes){3, 67, 71, 59});
    check_every_form(*state, (sizes){3, 64, 128, 96});
}

static void large_matrices_of_whole_tiles_in_every_form(void **state)
{
    const int64_t side = large_side(*state);
    check_every_form(*state, (sizes){2, side, side, side});
}

static void large_ragged_matrices_are_padded_in_each_direction(void **state)
{
    static const unsigned forms[] = {LEFT_SHARED, LEFT_TRANSPOSED | RIGHT_SHARED,
                                     RIGHT_TRANSPOSED | STRIDED,
                                     LEFT_TRANSPOSED | RIGHT_TRANSPOSED};
    const int64_t side = large_side(*state);
    for (size_t at = 0; at < COUNT_OF(forms); at++)
        check_form(*state, WF_F32, (sizes){2, side + 7, side - 5, side + 3}, forms[at]);
}

/* A GPU's grid has at most 65,535 blocks along its second and third axes, and a library may split a
 * long sum between blocks. */
static void many_batches_and_long_axes(void **state)
{
    static const sizes cases[] = {
        {66000, 16, 33, 16}, {1, 1100000, 33, 16}, {1, 16, 33, 1100000}, {2, 16, 200000, 16}};
    for (size_t at = 0; at < COUNT_OF(cases); at++)
        check_form(*state, WF_F32, cases[at], at == 0 ? LEFT_SHARED : LEFT_TRANSPOSED);
}

static const wf_dtype halves[] = {WF_F16, WF_BF16};

static void halves_are_rounded_once_in_every_form(void **state)
{
    const int64_t side = large_side(*state);
    for (size_t at = 0; at < COUNT_OF(halves); at++) {
        for (unsigned form = 0; form < FORMS; form++) {
            check_form(*state, halves[at], (sizes){3, 67, 71, 59}, form);
            check_form(*state, halves[at], (sizes){3, 64, 1024, 96}, form);
        }
        check_form(*state, halves[at], (sizes){2, side, side, side}, RIGHT_TRANSPOSED);
        check_form(*state, halves[at], (sizes){2, side + 7, side - 5, side + 3}, STRIDED);
        check_form(*state, halves[at], (sizes){66000, 16, 33, 16}, LEFT_SHARED);
        check_form(*state, halves[at], (sizes){2, 16, 200000, 16}, LEFT_TRANSPOSED);
    }
}

/* The first half of each sum is 2^21, far past float16's range, and the second takes away all
 * but 4. Any part that a library rounds to 16 bits spoils the total. */
static void the_parts_of_a_long_sum_of_halves_stay_in_float32(void **state)
{
    need_library(*state);
    for (size_t at = 0; at < 2 * COUNT_OF(halves); at++) {
        const wf_dtype dtype = halves[at / 2];
        assert_ok(wf_set(*state, WF_OPT_FAST_MATH, at % 2 == 1));
        const wf_array y = wf_astype(
            WF_EXPR_IN(
                *state,
                "k = arange(2**16)[:, None] + zeros(64); where(k < 2**15, 64, -64) + 4 * (k == 0)"),
            dtype);
        const wf_array x = wf_ones(*state, dtype, WF_SHAPE(64, 1 << 16));
        assert_values(WF_EXPR("sum(x @ y != 4)", x, y), WF_I64, WF_SHAPE(), 0);
    }
}

static void halves_take_one_call_where_the_library_has_them(void **state)
{
    wf_context *context = *state;
    need_library(context);
    for (size_t at = 0; at < COUNT_OF(halves); at++) {
        const wf_array x = filled(context, halves[at], WF_SHAPE(1, 128, 128));
        const int64_t before = wf_count(context, WF_COUNT_LAUNCHES);
        assert_ok(WF_EVAL(WF_EXPR("x.mT @ x", x)));
        assert_int_equal(wf_count(context, WF_COUNT_LAUNCHES) == before + 1,
                         matmul_prepare(context->device, halves[at]) == WF_OK);
    }
}

/* Each batch adds 2^17 or its negative to the gradient, which float16 cannot hold. */
static void the_gradient_of_a_product_of_halves_is_rounded_once(void **state)
{
    need_library(*state);
    const wf_array x =
        WF_EXPR_IN(*state, "ones((3, 64, 64), f16) * f16([2048, -2048, 1])[:, None, None]");
    const wf_array gradient = WF_EXPR("w = variable(zeros_like(x[0])); grad(sum(x @ w), w)", x);
    assert_int_equal(wf_dtype_of(gradient), WF_F16);
    assert_values(WF_EXPR("sum(gradient != 64)", gradient), WF_I64, WF_SHAPE(), 0);
}

static void operands_past_2_to_the_31_elements(void **state)
{
    if (!getenv("WEFT_TEST_LARGE")) {
        print_message("it takes 9 GB; set WEFT_TEST_LARGE\n");
        skip();
    }
    /* One matrix, and then a batch. The depth is 2^14, and every row of the result is checked. */
    for (int64_t batches = 1; batches <= 8193; batches *= 8193) {
        const wf_scope scope = wf_scope_begin();
        const wf_array rows =
            WF_EXPR_IN(*state, "float32(arange(8193 * 16) % 5).reshape(batches, -1, 1)", batches);
        const wf_array x = WF_EXPR("rows + zeros(2**14, float32)", rows);
        assert_values(WF_EXPR("sum(ones((16, 2**14), float32) @ x.mT != rows.mT * 2**14)", x, rows),
                      WF_I64, WF_SHAPE(), 0);
        assert_ok(wf_scope_end(scope));
    }
}

static void clblast_is_spared_what_its_int_offsets_cannot_reach(void **state)
{
    need_library(*state);
    const wf_array one = WF_EXPR_IN(*state, "ones(($1, $1), f32) @ ones(($1, 16), f32)", 47000);
    const wf_array many = WF_EXPR_IN(*state, "x = ones(($1, 64, 64), f32); x @ x", 1 << 19);
    for (int at = 0; at < 2; at++) {
        const char *plan = WF_INSPECT(WF_AS_PLAN, at == 0 ? one : many);
        assert_int_equal(strstr(plan, "library") == NULL, harness_device_is("opencl"));
    }
}

/* Memory of the caller's that starts `shift` bytes past a wide boundary. */
typedef struct shifted {
    buffer *whole; /* on the device, or for OpenCL on the host */
    void *memory;
} shifted;

static shifted shifted_create(wf_context *context, wf_context *host, size_t bytes, size_t shift)
{
    shifted made = {0};
    const bool is_opencl = harness_device_is("opencl");
    assert_ok(buffer_create((is_opencl ? host : context)->device, bytes + 512, &made.whole));
    made.memory = (char *)made.whole->memory + -(uintptr_t)made.whole->memory % 256 + shift;
    if (is_opencl) {
        cl_context owner = NULL;
        assert_ok(platform_context(wf_context_device(context), &owner));
        made.memory = opencl.clCreateBuffer(owner, USE_HOST_POINTER, bytes, made.memory, NULL);
    }
    return made;
}

static wf_array evaluate_and_wrap(wf_array array, void *memory)
{
    wf_context *context = wf_context_of(array);
    const wf_shape shape = wf_shape_of(array);
    const bool is_opencl = harness_device_is("opencl"), is_cuda = harness_device_is("cuda");
    assert_ok((is_opencl ? wf_opencl_eval_into
               : is_cuda ? wf_cuda_eval_into
                         : wf_read)(array, memory, (size_t)wf_bytes(array)));
    if (is_opencl)
        return wf_opencl_wrap(context, WF_F32, shape, NULL, memory, 0, NULL, NULL);
    return (is_cuda ? wf_cuda_wrap : wf_host_wrap)(context, WF_F32, shape, NULL, memory, NULL,
                                                   NULL);
}

static void check_shifted(wf_context *context, int64_t side, size_t shift)
{
    wf_context *host = wf_open("interp");
    const wf_scope scope = wf_scope_begin();
    const size_t bytes = (size_t)(2 * side * side) * sizeof(float);
    const shifted places[] = {shifted_create(context, host, bytes, shift),
                              shifted_create(context, host, bytes, shift)};
    const wf_array x =
        evaluate_and_wrap(filled(context, WF_F32, WF_SHAPE(2, side, side)), places[0].memory);
    const wf_array product = evaluate_and_wrap(WF_EXPR("x.mT @ x", x), places[1].memory);
    assert_true(is_product(product, WF_EXPR("x.mT", x), x));
    assert_ok(wf_scope_end(scope));
    assert_ok(wf_sync(context));
    for (size_t at = 0; at < COUNT_OF(places); at++) {
        if (harness_device_is("opencl"))
            opencl.clReleaseMemObject(places[at].memory);
        buffer_release(places[at].whole);
    }
    wf_close(host);
}

static void the_callers_operands_and_results_need_no_wide_boundary(void **state)
{
    need_library(*state);
    for (size_t shift = 4; shift <= 16; shift *= 4) {
        check_shifted(*state, 64, shift);
        check_shifted(*state, large_side(*state), shift);
    }
}

static bool multiplies(wf_context *context)
{
    const wf_array x = filled(context, WF_F32, WF_SHAPE(1, 200, 200));
    return is_product(wf_matmul(x, x), x, x);
}

static void *multiply_on_thread(void *context)
{
    return multiplies(context) ? context : NULL;
}

static void on_threads(void)
{
    wf_context *context = wf_open(harness_device());
    pthread_t threads[THREADS];
    for (int at = 0; at < THREADS; at++)
        assert_int_equal(pthread_create(&threads[at], NULL, multiply_on_thread, context), 0);
    for (int at = 0; at < THREADS; at++) {
        void *answer = NULL;
        pthread_join(threads[at], &answer);
        assert_non_null(answer);
    }
    wf_close(context);
}

static void threads_may_race_to_the_first_product(void **state)
{
    need_library(*state);
    assert_scenario(on_threads, NULL);
}

static void across_forks(void)
{
    wf_context *context = wf_open("cpu");
    for (int generation = 0; generation < 3; generation++) {
        alarm(PATIENCE_SECONDS);
        assert_true(multiplies(context));
        const pid_t child = generation < 2 ? fork() : 0;
        if (child != 0) {
            child_assert_success(child);
            break;
        }
    }
    _exit(EXIT_SUCCESS);
}

static void a_forked_child_multiplies_after_its_parent_has(void **state)
{
    (void)state;
    if (!harness_device_is("cpu")) {
        print_message("a forked child is refused a GPU\n");
        skip();
    }
    assert_scenario(across_forks, NULL);
    assert_scenario(across_forks, "WEFT_BLAS_LIBRARY=" OPENMP_BLAS);
}

int main(int count, char **arguments)
{
    const scenario scenarios[] = {SCENARIO(on_threads), SCENARIO(across_forks)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(small_matrices_in_every_form),
        DEVICE_TEST(large_matrices_of_whole_tiles_in_every_form),
        DEVICE_TEST(large_ragged_matrices_are_padded_in_each_direction),
        DEVICE_TEST(many_batches_and_long_axes),
        DEVICE_TEST(halves_are_rounded_once_in_every_form),
        DEVICE_TEST(the_parts_of_a_long_sum_of_halves_stay_in_float32),
        DEVICE_TEST(halves_take_one_call_where_the_library_has_them),
        DEVICE_TEST(the_gradient_of_a_product_of_halves_is_rounded_once),
        DEVICE_TEST(operands_past_2_to_the_31_elements),
        DEVICE_TEST(clblast_is_spared_what_its_int_offsets_cannot_reach),
        DEVICE_TEST(the_callers_operands_and_results_need_no_wide_boundary),
        DEVICE_TEST(threads_may_race_to_the_first_product),
        DEVICE_TEST(a_forked_child_multiplies_after_its_parent_has)};
    return RUN_SUITE(tests);
}
