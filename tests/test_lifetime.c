/* Handles, scopes, wrapped memory and errors. */
#include "tests/support/harness.h"

#include <math.h>
#include <string.h>

enum { LONG_ENOUGH = 100 }; /* elements, for a read to go straight to the caller's memory */

static void a_scope_ends_its_temporaries_and_inner_scopes(void **state)
{
    const wf_scope outer = wf_scope_begin();
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(2), 1, 2);
    const wf_scope inner = wf_scope_begin();
    const wf_array y = wf_add(x, x), kept = wf_keep(y), held = wf_hold(y);
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 4);
    assert_ok(wf_scope_end(outer));
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 2);
    assert_fails(wf_scope_end(inner), WF_ERROR_HANDLE, "already ended");
    assert_fails(wf_scope_end(outer), WF_ERROR_HANDLE, "already ended");
    assert_error(y, WF_ERROR_HANDLE, "has ended");
    assert_error(wf_exp(x), WF_ERROR_HANDLE, "exp");
    assert_values(kept, WF_F32, WF_SHAPE(2), 2, 4);
    assert_ok(wf_release(kept));
    assert_fails(wf_release(kept), WF_ERROR_HANDLE, "already ended");
    assert_values(held, WF_F32, WF_SHAPE(2), 2, 4);
}

static void a_scope_returns_one_array_to_the_enclosing_one(void **state)
{
    const wf_scope outer = wf_scope_begin(), inner = wf_scope_begin();
    const wf_array result =
        wf_scope_return(inner, wf_negative(ARRAY(*state, WF_I8, WF_SHAPE(), 5)));
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 1);
    assert_values(result, WF_I8, WF_SHAPE(), -5);
    assert_ok(wf_scope_end(outer));
    assert_error(result, WF_ERROR_HANDLE, "has ended");
}

static void a_stale_handle_never_names_a_later_array(void **state)
{
    wf_context *other = wf_open("interp");
    const wf_array stale = wf_ones(other, WF_F32, WF_SHAPE(3));
    wf_close(other);
    for (int count = 0; count < 1000; count++)
        assert_ok(wf_check(wf_ones(*state, WF_F32, WF_SHAPE(3))));
    assert_error(stale, WF_ERROR_HANDLE, "has ended");
    assert_error((wf_array){0}, WF_ERROR_HANDLE, "no array");
    assert_error(((wf_array){(UINT64_MAX >> 16) - 254, UINT64_MAX - 1}), WF_ERROR_HANDLE,
                 "has ended");
    assert_int_equal(wf_rank(stale), -1);
    assert_int_equal(wf_dtype_of(stale), WF_NO_DTYPE);
}

static void the_first_failure_flows_through(void **state)
{
    const wf_array a = wf_ones(*state, WF_F32, WF_SHAPE(2, 3)),
                   b = wf_ones(*state, WF_I8, WF_SHAPE(4));
    const wf_array failed = wf_sum(wf_exp(wf_add(a, b)), WF_AXES(7), false);
    assert_error(wf_sum(a, WF_AXES(2), false), WF_ERROR_ARGUMENT,
                 "axis 2 is out of range for an array of rank 2");
    assert_error(failed, WF_ERROR_SHAPE,
                 "add: shapes do not broadcast: float32 (2, 3) and int8 (4,)");
    assert_fails(WF_EVAL(a, failed), WF_ERROR_SHAPE, "(2, 3)");
    assert_contains(WF_INSPECT(WF_AS_LLVM, failed), "do not broadcast");
    assert_error(wf_mul(wf_fail("mine"), a), WF_ERROR_USER, "mine");

    wf_array variable = {0};
    const wf_scope scope = wf_scope_begin();
    assert_fails(wf_assign(&variable, failed), WF_ERROR_SHAPE, "add");
    assert_fails(wf_scope_end(scope), WF_ERROR_SHAPE, "add");
    assert_error(variable, WF_ERROR_SHAPE, "add");
    assert_values(wf_sum(a, WF_ALL_AXES, false), WF_F32, WF_SHAPE(), 6);
}

static void bad_input_is_named(void **state)
{
    const wf_array a = wf_ones(*state, WF_U8, WF_SHAPE(2, 3));
    char bytes[8];
    assert_fails(wf_read(a, bytes, sizeof bytes), WF_ERROR_ARGUMENT, "takes 6 bytes, not 8");
    assert_error(wf_add(a, wf_int(300)), WF_ERROR_TYPE, "300 does not fit in uint8");
    assert_error(wf_reshape(a, WF_SHAPE(4, -1)), WF_ERROR_SHAPE, "6 elements");
    assert_error(WF_SLICE(a, WF_AT(2)), WF_ERROR_ARGUMENT, "index 2 is out of range");
    assert_error(wf_permute_dims(a, WF_AXES(0, 0)), WF_ERROR_ARGUMENT, "twice");
    assert_error(WF_CONCAT(0, a, wf_transpose(a)), WF_ERROR_SHAPE, "(3, 2)");
    assert_error(wf_zeros(*state, WF_F32, WF_SHAPE(-1)), WF_ERROR_SHAPE, "negative");
    assert_error(wf_zeros(*state, (wf_dtype)99, WF_SHAPE()), WF_ERROR_TYPE, "99");
    assert_error(
        wf_zeros(*state, WF_F32, WF_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)),
        WF_ERROR_LIMIT, "rank 17");
    assert_error(wf_from_host(*state, WF_F32, WF_SHAPE(1), NULL), WF_ERROR_ARGUMENT, "NULL");
    assert_fails(wf_set(*state, WF_OPT_FUSION, 2), WF_ERROR_ARGUMENT, "0 or 1");
    assert_error(wf_ones(wf_open("abacus"), WF_F32, WF_SHAPE()), WF_ERROR_ARGUMENT, "abacus");

    wf_context *other = wf_open("interp");
    assert_error(wf_add(a, wf_ones(other, WF_U8, WF_SHAPE())), WF_ERROR_HANDLE, "interp");
    wf_close(other);
}

static void rank_sixteen_works(void **state)
{
    const wf_shape shape = WF_SHAPE(2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    const wf_array x = wf_reshape(WF_EXPR_IN(*state, "arange(65536)"), shape),
                   reversed = wf_transpose(x);
    assert_ok(WF_EVAL(x));
    assert_ok(WF_EVAL(reversed));
    assert_values(WF_EXPR("reshape(reversed, -1)[:4]", reversed), WF_I64, WF_SHAPE(4), 0, 32768,
                  16384, 49152);
}

static void weak_scalars_take_the_arrays_type(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(), 1),
                   n = ARRAY(*state, WF_I16, WF_SHAPE(), 3);
    assert_values(wf_mul(x, wf_sqrt(wf_int(2))), WF_F32, WF_SHAPE(), sqrt(2));
    assert_values(wf_div(x, wf_pow(wf_int(2), wf_int(70))), WF_F32, WF_SHAPE(), 0x1p-70);
    assert_error(wf_add(n, wf_pow(wf_int(2), wf_int(70))), WF_ERROR_TYPE, "does not fit");
    assert_values(wf_less(n, wf_uint(UINT64_MAX)), WF_BOOL, WF_SHAPE(), 1);
    assert_values(wf_div(n, wf_int(2)), WF_F64, WF_SHAPE(), 1.5);
    assert_ok(wf_set(*state, WF_OPT_DEFAULT_FLOAT, WF_F32));
    assert_values(wf_div(n, wf_int(2)), WF_F32, WF_SHAPE(), 1.5);
}

static void wrapped_memory_is_copied_only_if_it_is_still_needed(void **state)
{
    float memory[] = {1, 2, 3};
    const wf_array wrapped = wf_wrap(*state, WF_F32, WF_SHAPE(3), memory);
    const wf_array doubled = wf_add(wrapped, wrapped);
    const bool borrows = harness_device_is("cpu") || harness_device_is("interp");
    assert_int_equal(wf_count(*state, WF_COUNT_LIVE_BYTES) == 0, borrows);
    assert_ok(wf_release(wrapped));
    memset(memory, 0, sizeof memory);
    assert_values(doubled, WF_F32, WF_SHAPE(3), 2, 4, 6);
}

static void a_release_that_cannot_copy_wrapped_memory_says_so(void **state)
{
    if (!harness_device_is("cpu") && !harness_device_is("interp")) {
        print_message("this device copies what it wraps at once\n");
        skip();
    }
    static float memory[LONG_ENOUGH];
    assert_ok(wf_set(*state, WF_OPT_MEMORY_LIMIT, 100));
    for (int way = 0; way < 3; way++) {
        const wf_scope scope = wf_scope_begin();
        wf_array x = wf_wrap(*state, WF_F32, WF_SHAPE(LONG_ENOUGH), memory);
        const wf_array y = wf_keep(wf_add(x, wf_int(1)));
        assert_fails(way == 0   ? wf_release(x)
                     : way == 1 ? wf_assign(&x, wf_int(0))
                                : wf_scope_end(scope),
                     WF_ERROR_MEMORY, "could not be copied");
        assert_fails(WF_EVAL(y), WF_ERROR_MEMORY, "no memory to copy it");
        assert_ok(wf_release(y));
        if (way < 2)
            assert_ok(wf_scope_end(scope));
    }
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 0);
}

static void a_read_may_overwrite_wrapped_memory(void **state)
{
    int32_t memory[LONG_ENOUGH];
    for (int32_t at = 0; at < LONG_ENOUGH; at++)
        memory[at] = at;
    const wf_array x = wf_wrap(*state, WF_I32, WF_SHAPE(LONG_ENOUGH), memory);
    const wf_array result = WF_EXPR("x[::-1] + 1", x), lazy = wf_negative(x);
    assert_ok(wf_read(result, memory, sizeof memory));
    for (int32_t at = 0; at < LONG_ENOUGH; at++)
        assert_int_equal(memory[at], LONG_ENOUGH - at);
    assert_error(x, WF_ERROR_HANDLE, "overwritten");
    assert_fails(WF_EVAL(lazy), WF_ERROR_HANDLE, "overwritten");
    assert_values(WF_EXPR("result[0]", result), WF_I32, WF_SHAPE(), LONG_ENOUGH);
}

static void reading_many_can_swap_two_wrapped_arrays(void **state)
{
    int32_t first = 1, second = 2;
    const wf_array wrapped[] = {wf_wrap(*state, WF_I32, WF_SHAPE(), &first),
                                wf_wrap(*state, WF_I32, WF_SHAPE(), &second)};
    assert_ok(wf_read_many(2, wrapped, (void *[]){&second, &first}, (size_t[]){4, 4}));
    assert_true(first == 2 && second == 1);
    const wf_array one = wf_ones(*state, WF_I32, WF_SHAPE());
    assert_fails(
        wf_read_many(2, (wf_array[]){one, one}, (void *[]){&first, &first}, (size_t[]){4, 4}),
        WF_ERROR_ARGUMENT, "overlap");
}

static void equal_results_all_reach_their_destinations(void **state)
{
    static int64_t results[3][LONG_ENOUGH];
    const wf_array x = WF_EXPR_IN(*state, "arange($1)", LONG_ENOUGH), square = wf_square(x);
    const size_t bytes = sizeof results[0];
    assert_ok(wf_read_many(3, (wf_array[]){square, wf_square(x), square},
                           (void *[]){results[0], results[1], results[2]},
                           (size_t[]){bytes, bytes, bytes}));
    for (int which = 0; which < 3; which++)
        assert_int_equal(results[which][LONG_ENOUGH - 1], 99 * 99);
}

static void running_out_of_memory_loses_nothing(void **state)
{
    const wf_array x = WF_EXPR_IN(*state, "arange(100000) * 2");
    assert_ok(wf_set(*state, WF_OPT_MEMORY_LIMIT, 1000));
    assert_fails(WF_EVAL(x), WF_ERROR_MEMORY, "limit");
    assert_ok(wf_set(*state, WF_OPT_MEMORY_LIMIT, 0));
    assert_values(WF_EXPR("x[-1]", x), WF_I64, WF_SHAPE(), 199998);
}

static void a_time_stepping_loop_runs_in_constant_memory(void **state)
{
    wf_array u = wf_keep(ARRAY(*state, WF_F64, WF_SHAPE(5), 10, 0, 0, 0, 0));
    int64_t settled_bytes = 0;
    for (int step = 0; step < 10000; step++) {
        const double dt = 0.1 + step * 1e-5;
        const wf_scope scope = wf_scope_begin();
        wf_assign(&u, WF_EXPR("u + dt * (roll(u, 1) - 2*u + roll(u, -1))", u, dt));
        assert_ok(wf_scope_end(scope));
        if (step == 2)
            settled_bytes = wf_count(*state, WF_COUNT_PEAK_BYTES);
    }
    assert_int_equal(wf_count(*state, WF_COUNT_PEAK_BYTES), settled_bytes);
    assert_int_equal(wf_count(*state, WF_COUNT_HANDLES), 2);
    assert_in_range(wf_count(*state, WF_COUNT_COMPILES) + wf_count(*state, WF_COUNT_DISK_HITS), 0,
                    9);
    assert_close(u, WF_F64, WF_SHAPE(5), 100, 2, 2, 2, 2, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_scope_ends_its_temporaries_and_inner_scopes),
        DEVICE_TEST(a_scope_returns_one_array_to_the_enclosing_one),
        DEVICE_TEST(a_stale_handle_never_names_a_later_array),
        DEVICE_TEST(the_first_failure_flows_through),
        DEVICE_TEST(bad_input_is_named),
        DEVICE_TEST(rank_sixteen_works),
        DEVICE_TEST(weak_scalars_take_the_arrays_type),
        DEVICE_TEST(wrapped_memory_is_copied_only_if_it_is_still_needed),
        DEVICE_TEST(a_release_that_cannot_copy_wrapped_memory_says_so),
        DEVICE_TEST(a_read_may_overwrite_wrapped_memory),
        DEVICE_TEST(reading_many_can_swap_two_wrapped_arrays),
        DEVICE_TEST(equal_results_all_reach_their_destinations),
        DEVICE_TEST(running_out_of_memory_loses_nothing),
        DEVICE_TEST(a_time_stepping_loop_runs_in_constant_memory),
    };
    return RUN_SUITE(tests);
}
