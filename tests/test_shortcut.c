/* Element-wise formulas skip the handles, and must still build what the public functions do. */
#include "src/formula/bytecode.h"
#include "tests/support/harness.h"

#include <stdio.h>

static bool has_shortcut(const char *formula)
{
    bytecode *compiled = NULL;
    assert_ok(bytecode_compile(span_of(formula), &compiled));
    const bool suits = shortcut_suits(compiled);
    cache_item_release(&compiled->cached);
    return suits;
}

static void check_both_ways(const char *formula, wf_array x, wf_array y)
{
    char slow[256];
    snprintf(slow, sizeof slow, "unused = (1, 2)\n%s", formula);
    assert_true(has_shortcut(formula));
    assert_false(has_shortcut(slow));
    const wf_scope scope = wf_scope_begin();
    const wf_array direct = WF_EXPR(formula, x, y), expected = WF_EXPR(slow, x, y);
    const wf_status status = wf_check(expected);
    assert_int_equal(wf_check(direct), status);
    if (status == WF_OK && wf_context_of(expected))
        assert_string_equal(WF_INSPECT(WF_AS_DOT, direct), WF_INSPECT(WF_AS_DOT, expected));
    if (status == WF_OK)
        assert_same(direct, expected, 0);
    assert_int_equal(wf_is_weak(direct), wf_is_weak(expected));
    assert_ok(wf_scope_end(scope));
}

static void the_same_graph_is_built_either_way(void **state)
{
    static const char *const formulas[] = {"x",
                                           "x + y * 2",
                                           "x ** 2 - y ** 0.5 + x ** -1",
                                           "x ** 3",
                                           "x ** y",
                                           "x < y",
                                           "x == 300",
                                           "x & y",
                                           "z = sqrt(x) / pi; x = z * z; where(x > y, x, z)",
                                           "floor(x) - -y",
                                           "x + 2 ** 70"};
    wf_context *context = *state;
    const wf_array operands[] = {ARRAY(context, WF_F32, WF_SHAPE(2, 1), 1.5, 4),
                                 ARRAY(context, WF_I8, WF_SHAPE(3), -1, 0, 7),
                                 ARRAY(context, WF_U64, WF_SHAPE(2), 1, 9),
                                 ARRAY(context, WF_BOOL, WF_SHAPE(), 1),
                                 wf_zeros(context, WF_F16, WF_SHAPE(0)),
                                 wf_int(-3),
                                 wf_real(2),
                                 wf_fail("earlier"),
                                 {0, 0}};
    const int64_t handles = wf_count(context, WF_COUNT_HANDLES);
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        for (size_t x = 0; x < COUNT_OF(operands); x++)
            for (size_t y = 0; y < COUNT_OF(operands); y++)
                check_both_ways(formulas[at], operands[x], operands[y]);
    assert_int_equal(wf_count(context, WF_COUNT_HANDLES), handles);
}

static void named_arguments_out_of_order_take_the_long_way(void **state)
{
    const wf_array x = ARRAY(*state, WF_I32, WF_SHAPE(1), 5);
    assert_values(WF_EXPR("subtract(x2=x, x1=1)", x), WF_I32, WF_SHAPE(1), -4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {DEVICE_TEST(the_same_graph_is_built_either_way),
                                       DEVICE_TEST(named_arguments_out_of_order_take_the_long_way)};
    return RUN_SUITE(tests);
}
