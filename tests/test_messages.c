/* A message names only the functions and shapes that the user wrote, and says what to do. */
#include "tests/support/harness.h"

#include <string.h>

typedef struct wording {
    const char *formula, *message;
} wording;

/* The message is the whole of the first line. */
static void check_wordings(wf_context *context, const wording *cases, size_t count)
{
    const wf_array x = wf_ones(context, WF_F32, WF_SHAPE(2, 3)),
                   u = wf_ones(context, WF_U8, WF_SHAPE(3));
    for (size_t at = 0; at < count; at++) {
        if (wf_check(WF_EXPR(cases[at].formula, x, u)) == WF_OK)
            fail_msg("%s was accepted", cases[at].formula);
        const size_t length = strcspn(wf_last_error(), "\n");
        if (length != strlen(cases[at].message) ||
            strncmp(wf_last_error(), cases[at].message, length) != 0)
            fail_msg("%s gave: %s", cases[at].formula, wf_last_error());
    }
}

static void a_formulas_error_names_the_function_as_it_is_written(void **state)
{
    static const wording cases[] = {
        {"nanvar(x, 2)", "nanvar: axis 2 is out of range for an array of rank 2"},
        {"np.fft.fft2(x, axes=(0, 2))", "fft.fft2: axis 2 is out of range for an array of rank 2"},
        {"x.cumsum(2)", "cumsum: axis 2 is out of range for an array of rank 2"},
        {"transpose(x, (0, 0))", "transpose: axis 0 is named twice"},
        {"clip(x, x.T, None)", "clip: shapes do not broadcast: float32 (2, 3) and float32 (3, 2)"},
        {"uint8(300)", "uint8: the integer 300 does not fit in uint8"},
        {"u.mT", "mT: needs at least 2 axes, not 1"},
        {"u[0] = 300; u", "the integer 300 does not fit in uint8"},
        {"x[5]", "index 5 is out of range for axis 0, of extent 2"},
        {"[x, x.T]", "item 1 has shape (3, 2), but the first has (2, 3)"},
        {"max(1, 2)", "max: the second argument is an axis of the first; minimum and maximum "
                      "compare two arrays or numbers"}};
    check_wordings(*state, cases, COUNT_OF(cases));
}

static void an_error_shows_the_shapes_that_were_given(void **state)
{
    static const wording cases[] = {
        {"reshape(x, (-1, -1))",
         "reshape: shape (-1, -1) may have one extent of -1, and no other that is negative"},
        {"reshape(x, (-1, 2**40, 2**40))",
         "reshape: shape (-1, 1099511627776, 1099511627776) is past the limit of 2^56 elements"},
        {"stack((x, x.T))", "stack: item 1 has shape (3, 2), but the first has (2, 3)"},
        {"concat((x, x, x.T))",
         "concat: array 2 has shape (3, 2), which does not join (2, 3) along axis 0"},
        {"dot(x, ones((4, 2, 5)))", "dot: shapes (2, 3) and (4, 2, 5) do not fit: the first's rows "
                                    "and the second's columns differ in length"},
        {"vecdot(x, ones((2, 4)), axis=0)",
         "vecdot: shapes (2, 3) and (2, 4) do not fit: the other axes do not broadcast"},
        {"x[0] = ones((1, 1, 7)); x", "cannot broadcast shape (1, 1, 7) to (3,)"},
        {"x[x > 0] = x; x",
         "a value of shape (2, 3) does not fit a list of the selected items, each of shape ()"},
        {"x[x[:, 0] > 0] = ones((2, 2)); x",
         "a value of shape (2, 2) does not fit a list of the selected items, each of shape (3,)"}};
    check_wordings(*state, cases, COUNT_OF(cases));
}

static void what_numpy_has_and_weft_lacks_is_called_unsupported(void **state)
{
    static const wording cases[] = {
        {"lexsort(x)", "NumPy's 'lexsort' is not supported"},
        {"np.sinc(x)", "NumPy's 'sinc' is not supported"},
        {"x.tolist()", "NumPy's 'tolist' is not supported"},
        {"x.flags", "NumPy's 'flags' is not supported"},
        {"np.linalg.tensorinv(x)", "NumPy's 'linalg.tensorinv' is not supported"},
        {"inv(x)", "unknown function 'inv'; did you mean 'linalg.inv'?"},
        {"x.astype(np.longdouble)", "NumPy's 'longdouble' is not supported"},
        {"np.random.rand(3)", "NumPy's 'random.rand' is not supported; random, uniform, normal and "
                              "integers draw from a seed"},
        {"np.add.at(x, 0, 1)", "NumPy's 'add.at' is not supported"},
        {"np.add + 1", "'add' is a function, and can only be called, as in add(...)"},
        {"x + y", "unknown name 'y'"},
        {"X", "unknown name 'X'; did you mean 'x'?"}};
    check_wordings(*state, cases, COUNT_OF(cases));
}

static void a_habit_from_python_is_refused_for_what_it_is(void **state)
{
    static const wording cases[] = {
        {"import numpy; x", "Python's 'import' is not supported: a formula is assignments, defs "
                            "and loops, and then its result"},
        {"y = x; return y", "'return' is outside a def: the last statement is the result"},
        {"x[0], x[1] += 1", "with '+=', only a name or name[...] can be assigned to, not several"},
        {"math.sqrt(x)", "sqrt takes at most 1 positional argument, and what is before the dot is "
                         "its first; the only modules are np, numpy and xp"},
        {"where(x > 0)", "where needs a condition and two choices; nonzero gives the positions "
                         "where a condition holds"}};
    check_wordings(*state, cases, COUNT_OF(cases));
}

static void an_unknown_name_points_to_an_argument_that_has_none(void **state)
{
    const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(3)), F[] = {x, x}, speed = x;
    assert_error(WF_EXPR("F[0] + F[1]", F[0], F[1]), WF_ERROR_FORMULA,
                 "unknown name 'F'; an argument that is not a plain variable has no name: use its "
                 "position, as in $1\n");
    assert_error(WF_EXPR("sped * 2", speed, 2.5), WF_ERROR_FORMULA,
                 "did you mean 'speed'? Also, an argument");
    assert_contains(wf_last_error(), "$2");
}

static void assert_begins(wf_array failed, const char *beginning)
{
    if (wf_check(failed) == WF_OK || strncmp(wf_last_error(), beginning, strlen(beginning)) != 0)
        fail_msg("expected \"%s\", not: %s", beginning, wf_last_error());
}

static void a_composed_function_fails_in_its_own_name_and_passes_on_an_earlier_failure(void **state)
{
    const wf_array x = wf_ones(*state, WF_F32, WF_SHAPE(3)),
                   u = wf_ones(*state, WF_U8, WF_SHAPE(3));
    const wf_array mask = wf_ones(*state, WF_BOOL, WF_SHAPE(3)), earlier = wf_fail("mine: earlier");
    const wf_array values[] = {wf_int(300), earlier};
    for (int at = 0; at < 2; at++) {
        assert_begins(WF_SET_SLICE(u, values[at], WF_AT(0)),
                      at ? "mine: " : "set_slice: the integer");
        assert_begins(wf_set_mask(u, mask, values[at]), at ? "mine: " : "set_mask: the integer");
        assert_begins(wf_scatter(u, u, values[at], 0, WF_SCATTER_ADD),
                      at ? "mine: " : "scatter: the integer");
        assert_begins(wf_pad(u, WF_SHAPE(1), WF_SHAPE(1), WF_PAD_CONSTANT, values[at]),
                      at ? "mine: " : "pad: the integer");
        assert_begins(wf_outer(x, values[at]), at ? "mine: " : "outer: needs an array");
        assert_begins(wf_transpose(values[at]), at ? "mine: " : "transpose: needs an array");
        assert_begins(wf_nanmean(values[at], WF_AXES(1), false), at ? "mine: " : "nanmean: ");
        assert_begins(wf_nanargmax(values[at], WF_AXES(1), false), at ? "mine: " : "nanargmax: ");
        assert_begins(wf_clip(x, wf_ones(*state, WF_F32, WF_SHAPE(2)), values[at]),
                      at ? "mine: " : "clip: shapes");
        assert_begins(WF_STACK(0, x, values[at]), at ? "mine: " : "stack: item 1");
    }
}

static void a_number_is_an_array_of_rank_0_where_numpy_takes_one(void **state)
{
    const wf_array x = ARRAY(*state, WF_F32, WF_SHAPE(2), 1, 2);
    assert_values(WF_EXPR("stack((x[0], 1.5))", x), WF_F64, WF_SHAPE(2), 1, 1.5);
    assert_values(WF_STACK(0, wf_bool(true), WF_SLICE(x, WF_AT(1))), WF_F32, WF_SHAPE(2), 1, 2);
    assert_values(WF_EXPR("stack((1, 2))", x), WF_I64, WF_SHAPE(2), 1, 2);
    assert_values(WF_EXPR("concat((x, 3), axis=None)", x), WF_F64, WF_SHAPE(3), 1, 2, 3);
    assert_values(WF_EXPR("outer(2, x)", x), WF_F64, WF_SHAPE(1, 2), 2, 4);
    assert_values(WF_EXPR("broadcast_to(1.5, 2) + tile(1, 2) + ravel(1) + sum(3) + cumsum(4)", x),
                  WF_F64, WF_SHAPE(2), 10.5, 10.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(a_formulas_error_names_the_function_as_it_is_written),
        DEVICE_TEST(an_error_shows_the_shapes_that_were_given),
        DEVICE_TEST(what_numpy_has_and_weft_lacks_is_called_unsupported),
        DEVICE_TEST(a_habit_from_python_is_refused_for_what_it_is),
        DEVICE_TEST(an_unknown_name_points_to_an_argument_that_has_none),
        DEVICE_TEST(a_composed_function_fails_in_its_own_name_and_passes_on_an_earlier_failure),
        DEVICE_TEST(a_number_is_an_array_of_rank_0_where_numpy_takes_one)};
    return RUN_SUITE(tests);
}
