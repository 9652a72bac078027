/* The ways that array compilers go wrong, each with its example. Those about caches on disk,
 * drivers and libraries are with the device layer's suites. */
#include "tests/support/harness.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_STACK_BYTES = 256 << 10 };

static void a_thousand_inputs_are_cut_into_kernels_that_fit(void **state)
{
    enum { INPUTS = 1000 };
    static wf_array level[INPUTS];
    for (int at = 0; at < INPUTS; at++)
        level[at] = ARRAY(*state, WF_F32, WF_SHAPE(2, 2), at + 1, at + 1, at + 1, at + 1);
    for (int count = INPUTS; count > 1; count = (count + 1) / 2)
        for (int at = 0; at < count; at += 2)
            level[at / 2] = at + 1 < count ? wf_add(level[at], level[at + 1]) : level[at];
    const wf_array total = wf_add(level[0], wf_transpose(wf_ones(*state, WF_F32, WF_SHAPE(2, 2))));
    assert_values(total, WF_F32, WF_SHAPE(2, 2), 500501, 500501, 500501, 500501);
}

typedef struct counting {
    wf_context *context;
    int64_t steps, result;
} counting;

static void *count_up(void *job_pointer)
{
    counting *job = job_pointer;
    for (int round = 0; round < 2; round++) {
        wf_array x = wf_zeros(job->context, WF_I64, WF_SHAPE(1));
        for (int64_t step = 0; step < (round == 0 ? job->steps : 1000); step++) {
            const wf_array next = wf_add(x, wf_int(1));
            wf_release(x);
            x = next;
        }
        if (round == 0)
            wf_read_int(x, &job->result);
        wf_release(x);
    }
    return NULL;
}

static void a_million_lazy_steps_need_little_stack_memory_or_compiling(void **state)
{
    counting job = {*state, 1000000, -1};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK_BYTES);
    assert_int_equal(pthread_create(&thread, &attributes, count_up, &job), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    assert_int_equal(job.result, 1000000);
    assert_in_range(wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS), 0,
                    9);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 65536);
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 0);
}

static void repeated_stencils_do_not_grow_exponentially(void **state)
{
    wf_array x = ARRAY(*state, WF_I64, WF_SHAPE(4), 1, 0, 0, 0);
    for (int step = 0; step < 40; step++)
        x = WF_EXPR("x + roll(x, 1)", x);
    assert_values(x, WF_I64, WF_SHAPE(4), 0x1p38L + 0x1p19L, 0x1p38L, 0x1p38L - 0x1p19L, 0x1p38L);
}

static void laziness_does_not_pin_memory(void **state)
{
    enum { ELEMENTS = 1 << 18 };
    static float ones[ELEMENTS];
    for (int at = 0; at < ELEMENTS; at++)
        ones[at] = 1;
    assert_ok(wf_set(*state, WF_OPT_MEMORY_LIMIT, 16 << 20));
    wf_array s = wf_zeros(*state, WF_F32, WF_SHAPE(ELEMENTS));
    for (int step = 0; step < 200; step++) {
        const wf_array more = wf_from_host(*state, WF_F32, WF_SHAPE(ELEMENTS), ones);
        const wf_array next = wf_add(s, more);
        wf_release(more);
        wf_release(s);
        s = next;
    }
    assert_values(WF_EXPR("stack([min(s), max(s)])", s), WF_F32, WF_SHAPE(2), 200, 200);
}

static void views_do_not_leak_into_shared_nodes(void **state)
{
    assert_values(WF_EXPR_IN(*state, "v = reshape(arange(3), (3, 1)) + 1; 10*v + v.T"), WF_I64,
                  WF_SHAPE(3, 3), 11, 12, 13, 21, 22, 23, 31, 32, 33);
    assert_values(WF_EXPR_IN(*state, "a = arange(6); a[::-1][:3] - a[1:4]"), WF_I64, WF_SHAPE(3), 4,
                  2, 0);
}

static void a_write_does_not_overtake_a_lazy_read(void **state)
{
    wf_array x = ARRAY(*state, WF_I32, WF_SHAPE(3), 3, 4, 5);
    const wf_array r = wf_mul(wf_int(2), x);
    assert_ok(wf_assign(&x, WF_SET_SLICE(x, wf_int(0), WF_AT(0))));
    assert_values(x, WF_I32, WF_SHAPE(3), 0, 4, 5);
    assert_values(r, WF_I32, WF_SHAPE(3), 6, 8, 10);

    assert_ok(wf_assign(&x, wf_zeros(*state, WF_I32, WF_SHAPE())));
    x = ARRAY(*state, WF_I32, WF_SHAPE(4), 1, 2, 3, 4);
    const wf_scope scope = wf_scope_begin();
    assert_ok(wf_assign(&x, WF_SET_SLICE(x, WF_EXPR("x[1:] + x[:-1]", x), WF_RANGE(1, WF_NONE))));
    assert_ok(wf_scope_end(scope));
    assert_values(x, WF_I32, WF_SHAPE(4), 1, 3, 5, 7);
}

static void the_cache_key_tells_similar_kernels_apart(void **state)
{
    const wf_array a = ARRAY(*state, WF_I32, WF_SHAPE(), 2),
                   b = ARRAY(*state, WF_I32, WF_SHAPE(), 5);
    assert_values(WF_EXPR("p = a + b; q = a * b; p*q - p", a, b), WF_I32, WF_SHAPE(), 63);
    assert_values(WF_EXPR("p = a + b; q = a * b; p*q - q", a, b), WF_I32, WF_SHAPE(), 60);
    const unsigned char byte = 0xC8;
    assert_values(wf_astype(wf_from_host(*state, WF_U8, WF_SHAPE(), &byte), WF_F32), WF_F32,
                  WF_SHAPE(), 200);
    assert_values(wf_astype(wf_from_host(*state, WF_I8, WF_SHAPE(), &byte), WF_F32), WF_F32,
                  WF_SHAPE(), -56);
}

static int64_t kernels_built(wf_context *context)
{
    return wf_count(context, WF_COUNT_COMPILES) + wf_count(context, WF_COUNT_DISK_HITS);
}

static void new_sizes_and_scalars_do_not_recompile(void **state)
{
    for (int64_t k = 2; k <= 1001; k++) {
        const wf_scope scope = wf_scope_begin();
        int64_t total = 0;
        assert_ok(wf_read_int(WF_EXPR_IN(*state, "sum(full(k, 3) * k)", k), &total));
        assert_int_equal(total, 3 * k * k);
        assert_ok(wf_scope_end(scope));
    }
    assert_in_range(kernels_built(*state), 0, 9);
}

static void a_kept_intermediate_is_stored_with_its_reader(void **state)
{
    const wf_array a = ARRAY(*state, WF_I64, WF_SHAPE(1), 0);
    wf_array b = wf_keep(a);
    int64_t c = 0;
    for (int round = 0; round < 1000; round++) {
        const wf_array old = b;
        const wf_scope scope = wf_scope_begin();
        b = wf_keep(wf_add(b, wf_int(1)));
        wf_release(old);
        assert_ok(wf_read_int(wf_add(b, a), &c));
        assert_ok(wf_scope_end(scope));
    }
    assert_int_equal(c, 1000);
    assert_in_range(kernels_built(*state), 0, 9);
    assert_in_range(wf_count(*state, WF_COUNT_LAUNCHES), 1000, 3000);
}

static void sizes_past_32_bits_are_right_or_refused(void **state)
{
    const int64_t huge = INT64_C(1) << 32;
    assert_error(wf_zeros(*state, WF_U8, WF_SHAPE(huge, huge)), WF_ERROR_LIMIT, "4294967296");
    if (harness_device_is("interp"))
        return; /* It would store the product, which fusion never does. */
    const wf_array product =
        WF_EXPR_IN(*state, "ones((65536, 1), dtype=uint8) * ones((1, 32769), dtype=uint8)");
    assert_values(WF_EXPR("sum(astype(product, int64))", product), WF_I64, WF_SHAPE(), 2147549184);
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 1 << 20);
}

static void an_array_of_more_than_two_to_the_31_elements_is_right(void **state)
{
    if (!getenv("WEFT_TEST_LARGE") || harness_device_is("interp")) {
        print_message("needs 5 GB on a compiled device; set WEFT_TEST_LARGE=1 to run it\n");
        skip();
    }
    const int64_t count = (INT64_C(1) << 31) + 1001, period = 251, rest = count % period;
    const wf_array x = WF_EXPR_IN(*state, "astype(arange(count) % period, uint8)", count, period);
    assert_ok(WF_EVAL(x));
    const wf_array y = WF_EXPR("x[::-1] + 1", x);
    assert_ok(WF_EVAL(y));
    const int64_t total =
        count / period * (period * (period - 1) / 2) + rest * (rest - 1) / 2 + count;
    assert_values(WF_EXPR("sum(y)", y), WF_U64, WF_SHAPE(), (long double)total);
    assert_values(WF_EXPR("stack([y[0], y[-1]])", y), WF_U8, WF_SHAPE(2),
                  (long double)((count - 1) % period + 1), 1);
    assert_values(WF_EXPR("argmax(where(arange(count) > count - 5, y, 0))", y, count), WF_I64,
                  WF_SHAPE(), (long double)(count - 4));
}

static void integers_have_none_of_cs_accidents(void **state)
{
    const wf_array x = ARRAY(*state, WF_I32, WF_SHAPE(4), -7, 7, INT32_MIN, 1);
    const wf_array y = ARRAY(*state, WF_I32, WF_SHAPE(4), 3, 0, -1, 32);
    const wf_array three = ARRAY(*state, WF_I64, WF_SHAPE(), 3),
                   byte = ARRAY(*state, WF_U8, WF_SHAPE(), 200);
    assert_values(wf_pow(three, wf_int(39)), WF_I64, WF_SHAPE(), 4052555153018976267.0L);
    assert_values(WF_EXPR("astype(byte + 100, int32)", byte), WF_I32, WF_SHAPE(), 44);
    assert_values(wf_remainder(x, y), WF_I32, WF_SHAPE(4), 2, 0, 0, 1);
    assert_values(wf_floor_divide(x, y), WF_I32, WF_SHAPE(4), -3, 0, INT32_MIN, 0);
    assert_values(wf_bitwise_left_shift(x, y), WF_I32, WF_SHAPE(4), -56, 7, 0, 0);
}

static void casts_and_halves_do_not_change_under_fusion(void **state)
{
    const wf_array odd = ARRAY(*state, WF_F32, WF_SHAPE(), 2049),
                   half = ARRAY(*state, WF_F16, WF_SHAPE(), 2.25);
    assert_values(wf_astype(wf_astype(odd, WF_F16), WF_F32), WF_F32, WF_SHAPE(), 2048);
    assert_values(wf_pow(half, wf_real(0.5)), WF_F16, WF_SHAPE(), 1.5);
    assert_values(wf_astype(ARRAY(*state, WF_F64, WF_SHAPE(), 1 + 0x1p-11 + 0x1p-30), WF_F16),
                  WF_F16, WF_SHAPE(), 1 + 0x1p-10);
    assert_values(wf_astype(ARRAY(*state, WF_F32, WF_SHAPE(3), NAN, 3e9, -3e9), WF_I32), WF_I32,
                  WF_SHAPE(3), 0, INT32_MAX, INT32_MIN);
}

static void floats_are_not_rewritten(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(), 1 + 0x1p-12),
                   y = ARRAY(*state, WF_F32, WF_SHAPE(), 1 + 0x1p-12);
    const wf_array v = ARRAY(*state, WF_F32, WF_SHAPE(3), INFINITY, -0.0, 0x1p-126);
    assert_values(WF_EXPR("x*x - y*y", x, y), WF_F32, WF_SHAPE(), 0);
    assert_values(WF_EXPR("stack([v[0] * 0, 1 / (v[1] + 0.0), v[2] / 2])", v), WF_F32, WF_SHAPE(3),
                  NAN, INFINITY, 0x1p-127);
}

static void the_callers_rounding_mode_neither_matters_nor_changes(void **state)
{
    const wf_array one = ARRAY(*state, WF_F32, WF_SHAPE(), 1);
    uint32_t bits[2] = {0};
    fesetround(FE_DOWNWARD);
    const wf_status statuses[] = {wf_read(WF_EXPR("one * (1 / 3)", one), &bits[0], sizeof(float)),
                                  wf_read(WF_EXPR("one / 3", one), &bits[1], sizeof(float))};
    const int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(mode, FE_DOWNWARD);
    for (int at = 0; at < 2; at++) {
        assert_ok(statuses[at]);
        assert_int_equal(bits[at], 0x3EAAAAAB);
    }
}

static void constants_keep_their_bits(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(1), 1),
                   c = ARRAY(*state, WF_BOOL, WF_SHAPE(2), 1, 0);
    assert_values(WF_EXPR("where(c, -inf, nan)", c), WF_F64, WF_SHAPE(2), -INFINITY, NAN);
    assert_values(
        WF_EXPR("concat([x / 0.0, x / -0.0, x * 1e-45, x * 3.4028235e38, x * 0.00012345])", x),
        WF_F32, WF_SHAPE(5), INFINITY, -INFINITY, 0x1p-149, 0x1.FFFFFEp127, 0.00012345F);
}

static void reductions_agree_on_nan_ties_and_accuracy(void **state)
{
    const wf_array gap = ARRAY(*state, WF_F32, WF_SHAPE(3), 1, NAN, 3),
                   ties = ARRAY(*state, WF_F32, WF_SHAPE(4), 2, 0, 5, 0);
    assert_values(WF_EXPR("stack([max(gap), min(gap[1:2])])", gap), WF_F32, WF_SHAPE(2), NAN, NAN);
    assert_values(WF_EXPR("stack([argmin(ties), argmax(gap)])", ties, gap), WF_I64, WF_SHAPE(2), 1,
                  1);
    assert_values(WF_EXPR_IN(*state, "sum(ones(2**25, dtype=float32))"), WF_F32, WF_SHAPE(),
                  33554432);
    /* Adding these one after another would be out by tens of thousands of units. */
    const long double tenths = 3000001.0L * 0.1F;
    assert_close(WF_EXPR_IN(*state, "sum(full(3000001, 0.1, dtype=float32))"), WF_F32, WF_SHAPE(),
                 16, tenths);
    assert_close(WF_EXPR_IN(*state, "sum(full((3000001, 2), 0.1, dtype=float32), axis=0)"), WF_F32,
                 WF_SHAPE(2), 16, tenths, tenths);
}

static void a_sum_does_not_depend_on_threads_or_addresses(void **state)
{
    enum { ELEMENTS = 300007 };
    static float first[ELEMENTS], second[ELEMENTS + 1];
    for (int at = 0; at < ELEMENTS; at++)
        first[at] = second[at + 1] = sinf((float)at) * 1000;
    double sums[3];
    for (int round = 0; round < 3; round++) {
        assert_ok(wf_set(*state, WF_OPT_THREADS, round + 1));
        const wf_array x =
            wf_wrap(*state, WF_F32, WF_SHAPE(ELEMENTS), round == 1 ? second + 1 : first);
        assert_ok(wf_read_real(wf_sum(x, WF_ALL_AXES, false), &sums[round]));
    }
    assert_true(sums[0] == sums[1] && sums[0] == sums[2]);
}

static void empty_shapes_are_ordinary(void **state)
{
    const wf_array empty = WF_EXPR_IN(*state, "zeros((0, 3)) + ones((1, 3))");
    assert_layout(empty, WF_F64, WF_SHAPE(0, 3));
    assert_ok(wf_read(empty, NULL, 0));
    assert_values(wf_sum(empty, WF_AXES(0), false), WF_F64, WF_SHAPE(3), 0, 0, 0);
    assert_error(wf_max(empty, WF_ALL_AXES, false), WF_ERROR_SHAPE, "(0, 3)");
}

typedef struct reader {
    pthread_t thread;
    wf_array shared;
    int32_t added, values[3];
    wf_status status;
} reader;

static void *read_shared(void *job_pointer)
{
    reader *job = job_pointer;
    const wf_scope scope = wf_scope_begin();
    job->status = wf_read(wf_add(job->shared, wf_int(job->added)), job->values, sizeof job->values);
    wf_scope_end(scope);
    return NULL;
}

static void threads_share_a_lazy_array(void **state)
{
    for (int kept = 0; kept < 2; kept++) {
        const wf_array doubled = wf_mul(ARRAY(*state, WF_I32, WF_SHAPE(3), 1, 2, 3), wf_int(2));
        reader readers[16];
        for (int32_t at = 0; at < 16; at++) {
            readers[at] = (reader){.shared = kept ? wf_keep(doubled) : doubled, .added = at};
            assert_int_equal(pthread_create(&readers[at].thread, NULL, read_shared, &readers[at]),
                             0);
        }
        for (int32_t at = 0; at < 16; at++)
            pthread_join(readers[at].thread, NULL);
        for (int32_t at = 0; at < 16; at++) {
            assert_ok(readers[at].status);
            assert_memory_equal(readers[at].values, ((int32_t[]){2 + at, 4 + at, 6 + at}),
                                sizeof(int32_t[3]));
        }
    }
}

static void an_upload_has_its_copy_when_it_returns(void **state)
{
    int32_t host[] = {1, 2, 3};
    const wf_array y = wf_add(wf_from_host(*state, WF_I32, WF_SHAPE(3), host), wf_int(1));
    memset(host, 0, sizeof host);
    assert_values(y, WF_I32, WF_SHAPE(3), 2, 3, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_thousand_inputs_are_cut_into_kernels_that_fit),
        DEVICE_TEST(a_million_lazy_steps_need_little_stack_memory_or_compiling),
        DEVICE_TEST(repeated_stencils_do_not_grow_exponentially),
        DEVICE_TEST(laziness_does_not_pin_memory),
        DEVICE_TEST(views_do_not_leak_into_shared_nodes),
        DEVICE_TEST(a_write_does_not_overtake_a_lazy_read),
        DEVICE_TEST(the_cache_key_tells_similar_kernels_apart),
        DEVICE_TEST(new_sizes_and_scalars_do_not_recompile),
        DEVICE_TEST(a_kept_intermediate_is_stored_with_its_reader),
        DEVICE_TEST(sizes_past_32_bits_are_right_or_refused),
        DEVICE_TEST(an_array_of_more_than_two_to_the_31_elements_is_right),
        DEVICE_TEST(integers_have_none_of_cs_accidents),
        DEVICE_TEST(casts_and_halves_do_not_change_under_fusion),
        DEVICE_TEST(floats_are_not_rewritten),
        DEVICE_TEST(the_callers_rounding_mode_neither_matters_nor_changes),
        DEVICE_TEST(constants_keep_their_bits),
        DEVICE_TEST(reductions_agree_on_nan_ties_and_accuracy),
        DEVICE_TEST(a_sum_does_not_depend_on_threads_or_addresses),
        DEVICE_TEST(empty_shapes_are_ordinary),
        DEVICE_TEST(threads_share_a_lazy_array),
        DEVICE_TEST(an_upload_has_its_copy_when_it_returns),
    };
    return RUN_SUITE(tests);
}
