/* Input at each stated limit works, and input past it is refused, in 256 MB of address space. */
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { CAP_BYTES = 256 * 1000 * 1000, NPY_PREFIX_BYTES = 12 };

static void the_cap_is_in_force(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    print_message("ASan reserves terabytes of address space, so the suite has no cap\n");
    skip();
#endif
    const wf_array large = wf_add(wf_ones(*state, WF_U8, WF_SHAPE(CAP_BYTES)), wf_int(1));
    assert_fails(WF_EVAL(large), WF_ERROR_MEMORY, "");
    assert_values(WF_EXPR_IN(*state, "[1, 2] + 1"), WF_I64, WF_SHAPE(2), 2, 3);
}

static void rank_is_limited(void **state)
{
    const wf_shape most = WF_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2);
    const wf_array x = wf_ones(*state, WF_I8, most);
    assert_values(wf_add(x, x), WF_I8, most, 2, 2);
    assert_error(
        wf_ones(*state, WF_I8, WF_SHAPE(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)),
        WF_ERROR_LIMIT, "rank 17 is past the limit of 16");
    static const char *const formulas[] = {
        "x[None]", "expand_dims(x, 0)",      "stack([x, x])",
        "[x]",     "take(x, [[0]], axis=0)", "x + [[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]"};
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        assert_error(WF_EXPR(formulas[at], x), WF_ERROR_LIMIT, "16");
    assert_error(wf_expand_dims(x, (wf_axes){.count = WF_MAX_RANK + 1}), WF_ERROR_LIMIT, "16");
}

static void elements_are_limited(void **state)
{
    const int64_t most = INT64_C(1) << 56;
    const wf_array x = wf_zeros(*state, WF_F64, WF_SHAPE(most));
    assert_int_equal(wf_size(x), most);
    static const char *const formulas[] = {"zeros(most + 1)",
                                           "arange(2 * most)",
                                           "linspace(0, 1, most + 1)",
                                           "eye(most, 2)",
                                           "x + ones((2, 1))",
                                           "tile(x, most)",
                                           "concat((x, x))",
                                           "pad(x, (1, 0))",
                                           "pad(ones(2), 64 * most)",
                                           "outer(x, x)",
                                           "random((most, most), seed=1)"};
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        assert_error(WF_EXPR(formulas[at], x, most), WF_ERROR_LIMIT, "2^56");
    assert_in_range(wf_count(*state, WF_COUNT_PEAK_BYTES), 0, 1024);
}

/* `count` times `before`, then "1", then `count` times `after`. */
static wf_array nest(const char *before, const char *after, size_t count)
{
    char *formula = malloc(count * (strlen(before) + strlen(after)) + 2), *end = formula;
    assert_non_null(formula);
    for (size_t at = 0; at <= 2 * count; at++)
        end = stpcpy(end, at < count ? before : at == count ? "1" : after);
    const wf_array result = wf_expr(NULL, formula, 0, NULL, NULL);
    free(formula);
    return result;
}

static void formulas_are_limited(void **state)
{
    (void)state;
    assert_values(nest(" ", "", WF_MAX_FORMULA_BYTES - 1), WF_I64, WF_SHAPE(), 1);
    assert_values(nest("", " + 0x001", WF_MAX_FORMULA_BYTES / 8 - 1), WF_I64, WF_SHAPE(),
                  WF_MAX_FORMULA_BYTES / 8.0);
    assert_error(nest(" ", "", WF_MAX_FORMULA_BYTES), WF_ERROR_LIMIT, "longer than 1048576 bytes");
    static const char *const pairs[][2] = {{"(", ")"}, {"abs(", ")"}, {"+", ""}, {"1**", ""}};
    for (size_t at = 0; at < COUNT_OF(pairs); at++) {
        assert_values(nest(pairs[at][0], pairs[at][1], WF_MAX_FORMULA_NESTING - 1), WF_I64,
                      WF_SHAPE(), 1);
        assert_error(nest(pairs[at][0], pairs[at][1], WF_MAX_FORMULA_NESTING + 1), WF_ERROR_LIMIT,
                     "nests more than 200 deep");
    }
}

/* The header says that it has `claimed` bytes, and is followed by one byte of data. */
static wf_array load_file(wf_context *context, const char *shape, uint32_t claimed)
{
    const char *path = harness_scratch_path("limit.npy");
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite("\x93NUMPY\x02\x00", 1, NPY_PREFIX_BYTES - sizeof claimed, file);
    fwrite(&claimed, sizeof claimed, 1, file);
    const int used = fprintf(file, "{'descr': '|u1', 'fortran_order': False, 'shape': %s}", shape);
    fprintf(file, "%*s\x07", WF_MAX_NPY_HEADER_BYTES - used, "\n");
    assert_int_equal(fclose(file), 0);
    return wf_load_npy(context, path);
}

static void npy_headers_are_limited(void **state)
{
    const uint32_t most = WF_MAX_NPY_HEADER_BYTES;
    assert_error(load_file(*state, "(1,)", most + 1), WF_ERROR_LIMIT, "the limit is 65536");
    assert_error(load_file(*state, "(1,)", UINT32_MAX), WF_ERROR_LIMIT, "the limit is 65536");
    assert_error(load_file(*state, "(1000000, 1000000)", most), WF_ERROR_FILE,
                 "promises 1000000000000 bytes");
    assert_int_equal(wf_count(*state, WF_COUNT_ALLOCATIONS), 0);
    assert_values(load_file(*state, "(1,)", most), WF_U8, WF_SHAPE(1), 7);
}

int main(void)
{
#ifndef __SANITIZE_ADDRESS__
    if (setrlimit(RLIMIT_AS, &(struct rlimit){CAP_BYTES, CAP_BYTES}) != 0)
        return EXIT_FAILURE;
#endif
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(the_cap_is_in_force), DEVICE_TEST(rank_is_limited),
        DEVICE_TEST(elements_are_limited), DEVICE_TEST(formulas_are_limited),
        DEVICE_TEST(npy_headers_are_limited)};
    return RUN_SUITE(tests);
}
