/* Updates, indexing and scans: what NumPy has no answer for, and what they do to memory. */
#include "tests/support/harness.h"

#include <math.h>
#include <string.h>
#include <weft/host.h>

enum { LENGTH = 50000, BYTES = LENGTH * sizeof(float) };

static wf_array tens(wf_context *context)
{
    return ARRAY(context, WF_I32, WF_SHAPE(4), 10, 20, 30, 40);
}

static void setting_a_slice_leaves_the_old_array_as_it_was(void **state)
{
    const wf_array x = tens(*state);
    assert_values(WF_SET_SLICE(x, wf_real(2.5), WF_STEP(WF_NONE, WF_NONE, -2)), WF_I32, WF_SHAPE(4),
                  10, 2, 30, 2);
    assert_values(WF_EXPR("y = x; x[1:] += x[:-1]; x - y", x), WF_I32, WF_SHAPE(4), 0, 10, 20, 30);
    assert_values(x, WF_I32, WF_SHAPE(4), 10, 20, 30, 40);
}

static void reading_out_of_range_takes_the_nearest_end(void **state)
{
    const wf_array x = tens(*state);
    const wf_array far = ARRAY(*state, WF_I64, WF_SHAPE(5), 4, -4, -5, INT64_MAX, INT64_MIN);
    assert_values(wf_take(x, far, 0), WF_I32, WF_SHAPE(5), 40, 10, 10, 40, 10);
    assert_values(wf_take(x, ARRAY(*state, WF_U64, WF_SHAPE(1), UINT64_MAX), 0), WF_I32,
                  WF_SHAPE(1), 40);
    assert_values(WF_EXPR("x.reshape(2, 2)[0, far][:2] + x.reshape(2, 2)[[0, 9], far[:2]]", x, far),
                  WF_I32, WF_SHAPE(2), 40, 40);
}

static void scatter_combines_duplicates_and_skips_what_is_out_of_range(void **state)
{
    const wf_array x = tens(*state),
                   at = ARRAY(*state, WF_I64, WF_SHAPE(6), 1, 4, -3, 0, INT64_MIN, 1);
    const wf_array values = ARRAY(*state, WF_I32, WF_SHAPE(6), 50, 99, 5, 11, -99, 7);
    assert_values(wf_scatter(x, at, values, 0, WF_SCATTER_SET), WF_I32, WF_SHAPE(4), 11, 7, 30, 40);
    assert_values(wf_scatter(x, at, values, 0, WF_SCATTER_ADD), WF_I32, WF_SHAPE(4), 21, 82, 30,
                  40);
    assert_values(WF_EXPR("scatter(x, at, values, mode='min')", x, at, values), WF_I32, WF_SHAPE(4),
                  10, 5, 30, 40);
    assert_values(WF_EXPR("scatter(f16(x), at, values, 0, 'max')", x, at, values), WF_F16,
                  WF_SHAPE(4), 11, 50, 30, 40);
    assert_values(WF_EXPR("x = x.reshape(2, 2); x[[0, 0, 1], [2, -1, -3]] = 0; x", x), WF_I32,
                  WF_SHAPE(2, 2), 10, 0, 30, 40);
    assert_values(
        WF_EXPR("scatter_along_axis(x.reshape(2, 2), [[1, 1], [0, 5]], 3, mode='add')", x), WF_I32,
        WF_SHAPE(2, 2), 10, 26, 33, 40);
}

static void nan_wins_a_scattered_minimum(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(3), NAN, 1, -0.0);
    assert_values(WF_EXPR("scatter(x, [0, 1, 1], [5, nan, 0], mode='min')", x), WF_F32, WF_SHAPE(3),
                  NAN, NAN, -0.0);
}

static void no_contribution_to_a_crowded_bin_is_lost(void **state)
{
    assert_values(WF_EXPR_IN(*state, "bincount(arange(300000) % $1, ones(300000))", 3), WF_F64,
                  WF_SHAPE(3), 100000, 100000, 100000);
}

/* Added one at a time in float32, these would lose their third digit. */
static void a_crowded_bin_does_not_drift(void **state)
{
    const wf_array at = wf_zeros(*state, WF_I32, WF_SHAPE(300000));
    assert_values(WF_EXPR("scatter(ones(2, f32), at, 0.1, mode='add')", at), WF_F32, WF_SHAPE(2),
                  1 + 300000.0L * 0.1F, 1);
    assert_ok(wf_set(*state, WF_OPT_DEFAULT_FLOAT, WF_F32));
    assert_values(WF_EXPR("bincount(at, full(at.shape, 0.1))", at), WF_F32, WF_SHAPE(1),
                  300000.0L * 0.1F);
}

static void private_bins_leave_the_indices_of_a_lazy_scatter_alone(void **state)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array at = WF_EXPR_IN(*state, "astype(arange(200000) % $1, int32)", 2);
    assert_ok(WF_EVAL(at));
    const wf_array counts = WF_EXPR("scatter(zeros(2, int32), at, 1, mode='add')", at);
    const wf_array moved = WF_EXPR("at + counts[0]", at, counts);
    wf_release(at);
    assert_ok(WF_EVAL(moved));
    assert_values(counts, WF_I32, WF_SHAPE(2), 100000, 100000);
    assert_ok(wf_scope_end(scope));
}

static void few_values_are_added_to_a_large_array_in_its_own_type(void **state)
{
    const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(1 << 20));
    assert_null(strstr(WF_INSPECT(WF_AS_PLAN, WF_EXPR("scatter(x, arange(999), 1, mode='add')", x)),
                       "float64"));
    assert_contains(WF_INSPECT(WF_AS_PLAN, WF_EXPR("scatter(x, arange(2**17), 1, mode='add')", x)),
                    "float64");
}

static void empty_indices_and_arrays_are_ordinary(void **state)
{
    const wf_array x = tens(*state), none = wf_zeros(*state, WF_I32, WF_SHAPE(0));
    assert_layout(wf_take(x, none, 0), WF_I32, WF_SHAPE(0));
    assert_same(wf_scatter(x, none, none, 0, WF_SCATTER_SET), x, 0);
    assert_layout(wf_scatter(none, x, x, 0, WF_SCATTER_ADD), WF_I32, WF_SHAPE(0));
    assert_layout(wf_nonzero(wf_zeros(*state, WF_F32, WF_SHAPE(2, 0))), WF_I64, WF_SHAPE(2, 0));
}

static void mistakes_are_named(void **state)
{
    const wf_array x = tens(*state), none = wf_zeros(*state, WF_I32, WF_SHAPE(0));
    assert_error(wf_take(none, x, 0), WF_ERROR_SHAPE, "is empty");
    assert_error(wf_take(x, wf_real(1), 0), WF_ERROR_TYPE, "must be integers");
    assert_error(wf_scatter(x, x, x, 0, (wf_scatter_mode)4), WF_ERROR_ARGUMENT, "not a mode");
    assert_error(WF_EXPR("scatter(x, x, x, mode='sum')", x), WF_ERROR_ARGUMENT, "'add'");
    assert_error(WF_SET_SLICE(x, x, WF_RANGE(0, 3)), WF_ERROR_SHAPE, "(4,) to (3,)");
    assert_error(wf_take_mask(x, x), WF_ERROR_TYPE, "must be bool");
    assert_error(WF_EXPR("x[x > 10] = x[:2]", x), WF_ERROR_SHAPE, "the mask selects 3");
    assert_error(WF_EXPR("s = x.shape; s[0] = 1", x), WF_ERROR_TYPE, "tuple");
    assert_error(WF_EXPR("bincount(x - 11)", x), WF_ERROR_ARGUMENT, "-1 is negative");
    assert_error(wf_nonzero(wf_fail("earlier")), WF_ERROR_USER, "earlier");
    assert_error(wf_nanvar(wf_fail("earlier"), WF_ALL_AXES, false, 0), WF_ERROR_USER, "earlier");
    assert_error(wf_cumulative_sum(x, 1, false), WF_ERROR_ARGUMENT, "cumulative_sum");
}

static void setting_a_mask_to_one_value_evaluates_nothing(void **state)
{
    const wf_array x = tens(*state), y = WF_EXPR("x[x > 25] = 0", x);
    assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES), 0);
    assert_values(y, WF_I32, WF_SHAPE(4), 10, 20, 0, 0);
}

static void a_row_of_nan_has_no_position(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(2, 2), NAN, NAN, NAN, 1);
    assert_values(wf_nanargmin(x, WF_AXES(1), false), WF_I64, WF_SHAPE(2), -1, 1);
}

static void a_long_float32_scan_does_not_drift(void **state)
{
    const wf_array totals =
        wf_cumulative_sum(wf_full(*state, WF_F32, WF_SHAPE(LENGTH), wf_real(0.1)), 0, false);
    assert_close(WF_SLICE(totals, WF_AT(-1)), WF_F32, WF_SHAPE(), 8, (long double)0.1F * LENGTH);
}

static void update(wf_array *u, const char *formula)
{
    const wf_scope scope = wf_scope_begin();
    wf_assign(u, WF_EXPR(formula, *u));
    assert_ok(wf_scope_end(scope));
}

static wf_array stored_zeros(wf_context *context)
{
    static const float zeros[LENGTH];
    wf_array u = {0, 0};
    const wf_scope scope = wf_scope_begin();
    wf_assign(&u, wf_from_host(context, WF_F32, WF_SHAPE(LENGTH), zeros));
    assert_ok(wf_scope_end(scope));
    return u;
}

static void an_update_is_in_place_when_nothing_sees_the_old_value(void **state)
{
    if (harness_device_is("interp"))
        skip();
    wf_array u = stored_zeros(*state);
    update(&u, "u[1:-1] = 2");
    update(&u, "u[:3] += u[1:4]");
    update(&u, "u + 1");
    update(&u, "scatter(u, [0, 0], 10, mode='add')");
    update(&u, "u[[9, 10, 9, 99999]] = [1, 2, 4, 8]");
    update(&u, "u[[9, 10]] = u[[10, 9]]");
    assert_true(wf_count(*state, WF_COUNT_PEAK_BYTES) < 3 * BYTES / 2);
    assert_values(WF_SLICE(u, WF_RANGE(0, 4)), WF_F32, WF_SHAPE(4), 23, 5, 5, 3);
    assert_values(WF_SLICE(u, WF_RANGE(9, 12)), WF_F32, WF_SHAPE(3), 2, 4, 3);
}

static void setting_by_two_arrays_of_indices_passes_over_nothing(void **state)
{
    if (harness_device_is("interp"))
        skip();
    wf_array u = stored_zeros(*state);
    update(&u, "reshape(u + 1, (500, -1))");
    assert_ok(WF_EVAL(u));
    const int64_t before = wf_count(*state, WF_COUNT_LAUNCHES);
    update(&u, "u[[1, 3], [2, 0]] = 5; u");
    assert_ok(WF_EVAL(u));
    assert_int_equal(wf_count(*state, WF_COUNT_LAUNCHES) - before, 1);
    assert_values(WF_EXPR("u[1, :3]", u), WF_F32, WF_SHAPE(3), 1, 1, 5);
}

static void an_update_copies_when_a_handle_or_a_lazy_array_sees_the_old_value(void **state)
{
    wf_array u = stored_zeros(*state);
    const wf_array handle = wf_hold(u);
    update(&u, "u[1:] = 2");
    const wf_array lazy = WF_SLICE(u, WF_RANGE(0, 2));
    update(&u, "u[1:] = 3");
    assert_values(WF_SLICE(handle, WF_RANGE(0, 2)), WF_F32, WF_SHAPE(2), 0, 0);
    assert_values(lazy, WF_F32, WF_SHAPE(2), 0, 2);
    assert_values(WF_SLICE(u, WF_RANGE(0, 2)), WF_F32, WF_SHAPE(2), 0, 3);
}

static const char *const changes[] = {"u[1:] = 2", "u + 2", "scatter(u, [1], 2, mode='add')",
                                      "u[[1]] = 2"};

static void wrapped_memory_is_never_updated(void **state)
{
    static float memory[LENGTH];
    for (size_t at = 0; at < COUNT_OF(changes); at++) {
        wf_array u = wf_wrap(*state, WF_F32, WF_SHAPE(LENGTH), memory);
        update(&u, changes[at]);
        assert_values(WF_SLICE(u, WF_AT(1)), WF_F32, WF_SHAPE(), 2);
        assert_true(memory[1] == 0);
    }
}

static void exported_memory_is_never_updated(void **state)
{
    if (!harness_device_is("cpu") && !harness_device_is("interp"))
        skip();
    for (size_t at = 0; at < COUNT_OF(changes); at++) {
        wf_array u = stored_zeros(*state);
        const void *memory;
        wf_export *owner;
        assert_ok(wf_host_pointer(u, &memory, &owner));
        update(&u, changes[at]);
        assert_values(WF_SLICE(u, WF_AT(1)), WF_F32, WF_SHAPE(), 2);
        assert_true(((const float *)memory)[1] == 0);
        wf_export_release(owner);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(setting_a_slice_leaves_the_old_array_as_it_was),
        DEVICE_TEST(reading_out_of_range_takes_the_nearest_end),
        DEVICE_TEST(scatter_combines_duplicates_and_skips_what_is_out_of_range),
        DEVICE_TEST(nan_wins_a_scattered_minimum),
        DEVICE_TEST(no_contribution_to_a_crowded_bin_is_lost),
        DEVICE_TEST(a_crowded_bin_does_not_drift),
        DEVICE_TEST(private_bins_leave_the_indices_of_a_lazy_scatter_alone),
        DEVICE_TEST(few_values_are_added_to_a_large_array_in_its_own_type),
        DEVICE_TEST(empty_indices_and_arrays_are_ordinary),
        DEVICE_TEST(mistakes_are_named),
        DEVICE_TEST(setting_a_mask_to_one_value_evaluates_nothing),
        DEVICE_TEST(a_row_of_nan_has_no_position),
        DEVICE_TEST(a_long_float32_scan_does_not_drift),
        DEVICE_TEST(an_update_is_in_place_when_nothing_sees_the_old_value),
        DEVICE_TEST(setting_by_two_arrays_of_indices_passes_over_nothing),
        DEVICE_TEST(an_update_copies_when_a_handle_or_a_lazy_array_sees_the_old_value),
        DEVICE_TEST(wrapped_memory_is_never_updated),
        DEVICE_TEST(exported_memory_is_never_updated),
    };
    return RUN_SUITE(tests);
}
