/* OpenCL kernels in Oclgrind's simulator, which logs each stray access, data race and barrier that
 * only part of a group reaches. Inputs and results lie in buffers of their exact size. */
#include "jit/opencl/platform.h"
#include "jit/state.h"
#include "src/graph/context.h"
#include "tests/device/child.h"
#include "tests/support/process.h"
#include "tests/support/random_graph.h"

#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/opencl.h>

typedef struct simulated_case {
    const char *formula;
    int64_t rows, columns;
    const char *evidence; /* matches the source, if the case reaches its schedule */
} simulated_case;

/* The simulator does its arithmetic on the host, and so keeps more than it promises. Without this
 * it would be given only the kernels of WF_OPT_FAST_MATH. */
static wf_context *open_simulator(void)
{
    wf_context *context = wf_open("opencl");
    assert_non_null(context);
    target *traits = &context->device->link.capabilities;
    traits->features &= ~(uint32_t)TARGET_INEXACT_FLOAT32;
    traits->processors = 8;
    return context;
}

static const char *read_log(void)
{
    process_read_text(getenv("OCLGRIND_LOG"), process_errors);
    return process_errors;
}

static void release_memory(void *memory)
{
    opencl.clReleaseMemObject(memory);
}

/* Evaluates into a new buffer with no room to spare. */
static wf_array store_exactly(wf_context *context, wf_array array)
{
    cl_context owner = NULL;
    assert_ok(wf_check(array));
    assert_ok(platform_context(0, &owner));
    void *memory =
        opencl.clCreateBuffer(owner, CL_MEM_READ_WRITE, (size_t)wf_bytes(array), NULL, NULL);
    assert_ok(wf_opencl_eval_into(array, memory, (size_t)wf_bytes(array)));
    return wf_opencl_wrap(context, wf_dtype_of(array), wf_shape_of(array), NULL, memory, 0,
                          release_memory, memory);
}

/* Small whole numbers, whose sums are exact in any order. */
static wf_array input_for(wf_context *reference, const simulated_case *each)
{
    return WF_EXPR_IN(reference, "float32(arange($1 * $2) ** 2 % 19 - 7).reshape($1, $2)",
                      each->rows, each->columns);
}

static wf_array simulate(wf_context *context, const simulated_case *each, wf_array input)
{
    const wf_array x = store_exactly(context, wf_copy_to(context, input));
    const wf_array result = WF_EXPR(each->formula, x);
    const char *source = WF_INSPECT(WF_AS_OPENCL, result);
    regex_t evidence;
    assert_int_equal(regcomp(&evidence, each->evidence, REG_EXTENDED | REG_NOSUB), 0);
    if (regexec(&evidence, source, 0, NULL, 0) != 0)
        fail_msg("nothing matches \"%s\" in:\n%s", each->evidence, source);
    regfree(&evidence);
    return store_exactly(context, result);
}

static void check_cases(const simulated_case *cases, size_t count)
{
    wf_context *context = open_simulator(), *reference = wf_open("interp");
    for (const simulated_case *each = cases; each < cases + count; each++) {
        print_message("%s\n", each->formula);
        const wf_array x = input_for(reference, each);
        const wf_array result = simulate(context, each, x);
        assert_string_equal(read_log(), "");
        assert_same(result, WF_EXPR(each->formula, x), 0);
    }
    wf_close(context);
    wf_close(reference);
}

static void vectors_tails_and_seams_are_clean(void **state)
{
    (void)state;
    static const simulated_case cases[] = {
        {"x + x[::-1, ::-1]", 7, 9, ""},
        {"x * 2 + 1", 1, 33001, "f32x4"},
        {"x[0, 1:] - x[0, :-1]", 1, 33002, ""},
        {"float16(x[1:-1, 2:] - x[2:, 1:-1])", 67, 531, ""},
        {"roll(x, 7) + pad(x, 1)[2:, :-2] + pad(x, 1, 'edge')[:-2, 2:]", 33, 1001, ""},
        {"concat((x[:, 3:], x[:, :3]), axis=1) > 0", 9, 31, ""}};
    check_cases(cases, COUNT_OF(cases));
}

/* An index is a tile's corner plus a place within the tile. */
#define TILED " = t[0-9]+ / t[0-9]+ \\* [0-9]+ \\+ t[0-9]+ % [0-9]+;"

static void tiles_are_clean(void **state)
{
    (void)state;
    static const simulated_case cases[] = {{"x + 2 * x.T", 183, 183, TILED},
                                           {"x[::-1].T", 192, 180, TILED},
                                           {"x.T - 1", 5003, 7, ""},
                                           {"int8(x)[::-1].T + 1", 261, 131, TILED}};
    check_cases(cases, COUNT_OF(cases));
}

static const simulated_case team_cases[] = {
    {"x - max(x, axis=1, keepdims=True)", 5, 301, "barrier"},
    {"e = x - max(x, axis=1, keepdims=True); e - sum(e, axis=1, keepdims=True)", 67, 512,
     "barrier"},
    {"sum(x * x)", 1, 70001, "barrier"},
    {"argmin(x, axis=1)", 131, 257, "barrier"},
    {"sum(x, axis=0) + max(x, axis=0)", 501, 67, "barrier"},
    {"argmax(x, axis=0)", 11001, 3, "barrier"},
    {"cumsum(x, axis=1)", 3, 3001, ""}};

static void teams_and_shared_memory_are_clean(void **state)
{
    (void)state;
    check_cases(team_cases, COUNT_OF(team_cases));
}

static void gathers_and_scatters_are_clean(void **state)
{
    (void)state;
    static const simulated_case cases[] = {
        {"x[int32(x[:, 0]) * 9]", 41, 7, ""},
        {"scatter(x, int32(x[:, 0]) * 9, x, mode='add')", 41, 7, "atomic"},
        {"scatter(int8(x), int32(x[:, 0]), int8(x), mode='max')", 301, 3, "atomic"},
        {"scatter(float64(x), int32(x[:, 0]), x, mode='min')", 301, 3, "atom"},
        {"scatter(x, int32(x[:, 0]), x + x[::-1])", 301, 3, ""},
        {"x[1:, 1:] = -x[:-1, :-1]; x", 41, 7, ""},
        {"bincount(int32(x + 7).ravel())", 41, 70, ""},
        {"x[1:-1, 1:-1] = x[2:, 2:] - x[:-2, :-2]; x[0] = x[1]; x", 41, 70, "interior"},
        {"y = int32(x) // 3 % 5; y[2:, 1:] + y[:-2, :-1] - y[1:-1, 1:]", 367, 363, "local0"},
        {"x[x > 0]", 41, 70, ""}};
    check_cases(cases, COUNT_OF(cases));
}

static void sorts_and_segments_are_clean(void **state)
{
    (void)state;
    static const simulated_case cases[] = {
        {"argsort(x)", 1, 3700, ""},
        {"sort(x)", 5, 33, ""},
        {"segment_sum(x, [-1, 3, 3, 500, 9999])", 601, 3, ""},
        {"csr_matmul(x[0], int32(x[1]), int32([0, 7, 1900]), x[1, :5])", 2, 1900, ""},
        {"isnan(segment_sum(x[0], int32(x[1, :40]) * 300)) & False", 2, 1900, ""}};
    check_cases(cases, COUNT_OF(cases));
}

static void random_graphs_are_clean(void **state)
{
    (void)state;
    random_graph graph = {.contexts = {wf_open("interp"), open_simulator(), open_simulator()},
                          .most_elements = 300,
                          .library_ulps = 16};
    for (uint64_t seed = 1; seed <= (harness_is_exhaustive() ? 300 : 10); seed++) {
        const wf_scope scope = wf_scope_begin();
        random_graph_build(&graph, seed, 8);
        assert_ok(WF_EVAL(graph.values[graph.count - 1].on[FUSED]));
        assert_string_equal(read_log(), "");
        assert_ok(wf_scope_end(scope));
    }
    for (int copy = 0; copy < COPIES; copy++)
        wf_close(graph.contexts[copy]);
}

/* Runs a true kernel, which the compiler's options break. */
static void assert_caught(const char *options, const char *complaint)
{
    setenv("OCLGRIND_BUILD_OPTIONS", options, 1);
    wf_context *context = open_simulator(), *reference = wf_open("interp");
    assert_ok(wf_check(simulate(context, team_cases, input_for(reference, team_cases))));
    wf_close(context);
    wf_close(reference);
    assert_contains(read_log(), complaint);
}

static void without_barriers(void)
{
    assert_caught("-Dbarrier(fence)=", "data race");
}

static void with_a_thread_too_early(void)
{
    assert_caught("-Dget_local_id(axis)=(get_local_id(axis)-1)", "Invalid read");
}

static void a_failed_compile_carries_the_log(void **state)
{
    (void)state;
    wf_context *context = open_simulator();
    const wf_array x = ARRAY(context, WF_F32, WF_SHAPE(2), 1, 2), y = wf_add(x, x);
    setenv("OCLGRIND_BUILD_OPTIONS", "-Dget_local_id(axis)=absent", 1);
    const wf_status status = WF_EVAL(y);
    unsetenv("OCLGRIND_BUILD_OPTIONS");
    assert_fails(status, WF_ERROR_COMPILE, "undeclared identifier 'absent'");
    assert_values(y, WF_F32, WF_SHAPE(2), 2, 4);
    wf_close(context);
}

static void a_race_and_a_stray_access_would_be_caught(void **state)
{
    (void)state;
    char setting[PATH_MAX];
    snprintf(setting, sizeof setting, "OCLGRIND_LOG=%s", harness_scratch_path("broken.log"));
    assert_scenario(without_barriers, setting);
    assert_scenario(with_a_thread_too_early, setting);
}

int main(int count, char **arguments)
{
    static const scenario scenarios[] = {SCENARIO(without_barriers),
                                         SCENARIO(with_a_thread_too_early)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    setenv("WEFT_OPENCL_LIBRARY", "/usr/lib/oclgrind/liboclgrind-rt.so", 1);
    setenv("WEFT_CACHE_DIR", "off", 1);
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_LOG", harness_scratch_path("oclgrind.log"), 1);
    if (wf_backend_check(WF_BACKEND_OPENCL) != WF_OK)
        return harness_report_absence("oclgrind");
    const struct CMUnitTest tests[] = {cmocka_unit_test(vectors_tails_and_seams_are_clean),
                                       cmocka_unit_test(tiles_are_clean),
                                       cmocka_unit_test(teams_and_shared_memory_are_clean),
                                       cmocka_unit_test(gathers_and_scatters_are_clean),
                                       cmocka_unit_test(sorts_and_segments_are_clean),
                                       cmocka_unit_test(random_graphs_are_clean),
                                       cmocka_unit_test(a_failed_compile_carries_the_log),
                                       cmocka_unit_test(a_race_and_a_stray_access_would_be_caught)};
    return RUN_SUITE(tests);
}
