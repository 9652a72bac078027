/* Holds each device to NumPy's answers in data/oracle.txt; oracle/write_cases.py gives the format.
 * A compile for a GPU is slow, so those take a sample unless WEFT_TEST_EXHAUSTIVE is set. */
#include "codegen/dtype.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARRAYS = 128, MOST_VALUES = 256, NAME_BYTES = 16, BATCH = 12 };

/* What OpenCL and CUDA allow their least accurate functions, where Weft allows itself 4. */
enum { DEVICE_LIBRARY_ULPS = 16 };

typedef struct written_array {
    wf_dtype dtype;
    wf_shape shape;
    size_t count;
    long double values[MOST_VALUES];
} written_array;

typedef struct oracle_case {
    char *line; /* owns the two strings below */
    const char *formula;
    char *answer;
    wf_array result;
} oracle_case;

typedef struct oracle {
    wf_context *context;
    char name_storage[MOST_ARRAYS][NAME_BYTES];
    const char *names[MOST_ARRAYS];
    wf_array arrays[MOST_ARRAYS];
    oracle_case batch[BATCH];
    size_t array_count, waiting, checked, failures;
} oracle;

static void parse_array(char *at, written_array *parsed)
{
    parsed->dtype = wf_dtype_from_name(strsep(&at, " "));
    assert_int_not_equal(parsed->dtype, WF_NO_DTYPE);
    parsed->shape.rank = 0;
    while (at[0] != ']' && at[1] != ']')
        parsed->shape.extents[parsed->shape.rank++] = strtoll(at + 1, &at, 10);
    at = strchr(at, ']') + 1;
    for (parsed->count = 0; *at == ' '; parsed->count++) {
        assert_true(parsed->count < MOST_VALUES);
        parsed->values[parsed->count] =
            dtype_is_float(parsed->dtype) ? strtod(at, &at) : strtold(at, &at);
    }
}

static void define_array(oracle *state, const char *name, char *written)
{
    written_array parsed;
    parse_array(written, &parsed);
    const size_t at = state->array_count++;
    assert_true(at < MOST_ARRAYS);
    snprintf(state->name_storage[at], NAME_BYTES, "%s", name);
    state->names[at] = state->name_storage[at];
    state->arrays[at] =
        array_of_values(state->context, parsed.dtype, parsed.shape, parsed.count, parsed.values);
}

static bool is_gpu(void)
{
    return harness_device_is("opencl") || harness_device_is("cuda");
}

#define MISMATCH(checked, format, ...) \
    (print_error("%s: " format "\n", (checked)->formula, __VA_ARGS__), false)

static bool values_agree(const oracle_case *checked, const written_array *expected, double ulps,
                         bool either_zero)
{
    long double *actual = read_values(checked->result);
    bool agree = true;
    for (size_t at = 0; agree && at < expected->count; at++) {
        const long double wanted = expected->values[at];
        if (ulps_between(expected->dtype, actual[at], wanted) > ulps &&
            !(either_zero && actual[at] == wanted))
            agree = MISMATCH(checked, "element %zu is %.20Lg, not %.20Lg", at, actual[at], wanted);
    }
    free(actual);
    return agree;
}

static bool agrees(const oracle_case *checked)
{
    const wf_status status = wf_check(checked->result);
    if (strcmp(checked->answer, "error") == 0)
        return (status != WF_OK && status != WF_ERROR_FORMULA) ||
               MISMATCH(checked, "must be refused, but gives %s",
                        status == WF_OK ? "an array" : wf_last_error());
    if (status != WF_OK || WF_EVAL(checked->result) != WF_OK)
        return MISMATCH(checked, "%s", wf_last_error());

    char *rest;
    const double ulps = strtod(checked->answer, &rest);
    written_array expected;
    parse_array(strchr(rest, ' ') + 1, &expected);
    if (wf_dtype_of(checked->result) != expected.dtype)
        return MISMATCH(checked, "the type is %s, not %s",
                        wf_dtype_name(wf_dtype_of(checked->result)), wf_dtype_name(expected.dtype));
    const wf_shape shape = wf_shape_of(checked->result);
    if (shape.rank != expected.shape.rank ||
        memcmp(shape.extents, expected.shape.extents, (size_t)shape.rank * sizeof(int64_t)) != 0)
        return MISMATCH(checked, "the shape, of rank %d, is wrong", (int)shape.rank);
    const bool uses_device_library = is_gpu() && ulps > 0 && dtype_is_float(expected.dtype) &&
                                     !dtype_is_half(expected.dtype) &&
                                     strncmp(checked->line, "reduction", NAME_BYTES) != 0;
    return values_agree(checked, &expected, uses_device_library ? DEVICE_LIBRARY_ULPS : ulps,
                        *rest == 'z');
}

/* Cases over the same space share a kernel. If that fails, `agrees` finds the one to blame. */
static void check_batch(oracle *state)
{
    const wf_scope scope = wf_scope_begin();
    wf_array results[BATCH];
    size_t count = 0;
    for (oracle_case *next = state->batch; next < state->batch + state->waiting; next++) {
        next->result =
            wf_expr(state->context, next->formula, state->array_count, state->names, state->arrays);
        if (wf_check(next->result) == WF_OK)
            results[count++] = next->result;
    }
    if (count > 0 && wf_eval(count, results) != WF_OK) {
        print_error("a batch failed: %s\n", wf_last_error());
        state->failures++;
    }
    for (size_t at = 0; at < state->waiting; at++) {
        state->failures += !agrees(&state->batch[at]);
        free(state->batch[at].line);
    }
    state->checked += state->waiting;
    state->waiting = 0;
    assert_ok(wf_scope_end(scope));
}

static char *restore_line_ends(char *formula)
{
    for (char *at = formula; (at = strstr(at, "\\n"));) {
        *at++ = '\r';
        *at++ = '\n';
    }
    return formula;
}

static void check_group(wf_context *context, const char *group, size_t gpu_stride)
{
    oracle state = {.context = context};
    const size_t stride =
        (is_gpu() || harness_device_is("vulkan")) && !harness_is_exhaustive() ? gpu_stride : 1;
    FILE *file = fopen("data/oracle.txt", "r");
    assert_non_null(file);
    char *line = NULL;
    for (size_t room = 0, seen = 0; getline(&line, &room, file) > 0;) {
        char *rest = line;
        const char *kind = strsep(&rest, "\t");
        char *subject = strsep(&rest, "\t"), *answer = strsep(&rest, "\n");
        if (answer && strcmp(kind, "array") == 0) {
            define_array(&state, subject, answer);
        } else if (answer && strcmp(kind, group) == 0 && seen++ % stride == 0) {
            state.batch[state.waiting++] = (oracle_case){
                .line = line, .formula = restore_line_ends(subject), .answer = answer};
            line = NULL;
            room = 0;
        }
        if (state.waiting == BATCH)
            check_batch(&state);
    }
    check_batch(&state);
    free(line);
    fclose(file);
    assert_true(state.checked > 0);
    if (state.failures > 0)
        fail_msg("%zu of %zu cases differ from NumPy", state.failures, state.checked);
}

static void functions_match_numpy_in_every_type(void **state)
{
    check_group(*state, "elementwise", 7);
}

static void casts_match_numpy_but_saturate(void **state)
{
    check_group(*state, "cast", 3);
}

static void pairs_of_types_promote_as_in_numpy(void **state)
{
    check_group(*state, "promotion", 11);
}

static void weak_scalars_take_the_type_they_meet(void **state)
{
    check_group(*state, "weak", 11);
}

static void views_match_numpy(void **state)
{
    check_group(*state, "view", 7);
}

static void new_arrays_match_numpy(void **state)
{
    check_group(*state, "creation", 7);
}

static void reductions_match_numpy(void **state)
{
    check_group(*state, "reduction", 19);
}

static void indexing_by_arrays_and_masks_matches_numpy(void **state)
{
    check_group(*state, "indexing", 9);
}

static void assignments_match_numpy(void **state)
{
    check_group(*state, "update", 5);
}

static void scans_match_numpy(void **state)
{
    check_group(*state, "scan", 7);
}

static void products_match_numpy(void **state)
{
    check_group(*state, "product", 7);
}

static void reductions_skip_nan_as_numpy_does(void **state)
{
    check_group(*state, "nan", 13);
}

static void staples_match_numpy(void **state)
{
    check_group(*state, "staple", 17);
}

static void linear_algebra_matches_numpy(void **state)
{
    check_group(*state, "linalg", 17);
}

static void defs_and_loops_match_python(void **state)
{
    check_group(*state, "loop", 3);
}

static void sorts_and_searches_match_numpy(void **state)
{
    check_group(*state, "sort", 47);
}

static void quantiles_match_numpy(void **state)
{
    check_group(*state, "quantile", 47);
}

static void windows_bins_and_segments_match_numpy_and_scipy(void **state)
{
    check_group(*state, "window", 53);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(functions_match_numpy_in_every_type),
        DEVICE_TEST(casts_match_numpy_but_saturate),
        DEVICE_TEST(pairs_of_types_promote_as_in_numpy),
        DEVICE_TEST(weak_scalars_take_the_type_they_meet),
        DEVICE_TEST(views_match_numpy),
        DEVICE_TEST(new_arrays_match_numpy),
        DEVICE_TEST(reductions_match_numpy),
        DEVICE_TEST(indexing_by_arrays_and_masks_matches_numpy),
        DEVICE_TEST(assignments_match_numpy),
        DEVICE_TEST(scans_match_numpy),
        DEVICE_TEST(products_match_numpy),
        DEVICE_TEST(reductions_skip_nan_as_numpy_does),
        DEVICE_TEST(staples_match_numpy),
        DEVICE_TEST(linear_algebra_matches_numpy),
        DEVICE_TEST(defs_and_loops_match_python),
        DEVICE_TEST(sorts_and_searches_match_numpy),
        DEVICE_TEST(quantiles_match_numpy),
        DEVICE_TEST(windows_bins_and_segments_match_numpy_and_scipy),
    };
    return RUN_SUITE(tests);
}
