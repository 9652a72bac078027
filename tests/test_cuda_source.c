/* NVRTC accepts the CUDA source of the random graphs. This needs no GPU. */
#include "jit/cuda/nvrtc.h"
#include "tests/support/harness.h"
#include "tests/support/random_graph.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* Returns how many kernels there were. */
static int compile_kernels(const char *listing, const nvrtc_compiler *compiler)
{
    int count = 0;
    while (strstr(listing, "weft_kernel(")) {
        const char *next = strstr(listing + 1, "// Kernel ");
        const size_t length = next ? (size_t)(next - listing) : strlen(listing);
        char *source = strndup(listing, length);
        text binary = {0};
        assert_ok(nvrtc_compile(compiler, source, false, &binary));
        assert_true(binary.length > 0);
        text_free(&binary);
        free(source);
        listing += length;
        count++;
    }
    return count;
}

static nvrtc_compiler load_or_skip(void)
{
    nvrtc_compiler compiler;
    if (nvrtc_open((cuda_platform){INT32_MAX, 90}, &compiler) != WF_OK) {
        print_message("%s\n", wf_last_error());
        skip();
    }
    return compiler;
}

static void on_signal(int number, siginfo_t *details, void *registers)
{
    (void)number, (void)details, (void)registers;
}

static void a_handler_keeps_its_flags_through_a_compile(void **state)
{
    const nvrtc_compiler compiler = load_or_skip();
    const struct sigaction own = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    struct sigaction before, after;
    sigaction(SIGTERM, &own, &before);
    compile_kernels(WF_INSPECT(WF_AS_CUDA, wf_ones(*state, WF_F32, WF_SHAPE(3))), &compiler);
    sigaction(SIGTERM, &before, &after);
    assert_true(after.sa_sigaction == on_signal);
    assert_int_equal(after.sa_flags & (SA_SIGINFO | SA_RESTART), SA_SIGINFO);
}

/* Random graphs are too small for these. */
static void large_scatters_and_stacks_compile(void **state)
{
    static const char *const formulas[] = {"scatter(zeros(256), int32(x), x, mode='add')",
                                           "x[x > 0]", "stack((x, -x, x * x), axis=-1)"};
    const nvrtc_compiler compiler = load_or_skip();
    const wf_array x = wf_arange(*state, WF_F32, wf_int(0), wf_int(300001), wf_int(1));
    assert_ok(WF_EVAL(x));
    for (size_t at = 0; at < COUNT_OF(formulas); at++)
        assert_true(compile_kernels(WF_INSPECT(WF_AS_CUDA, WF_EXPR(formulas[at], x)), &compiler));
}

static void random_graphs_compile(void **state)
{
    const nvrtc_compiler compiler = load_or_skip();
    random_graph graph = {.contexts = {*state, *state, *state}};
    int kernels = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        const wf_scope scope = wf_scope_begin();
        graph.most_elements = seed % 2 ? 300 : 70000;
        random_graph_build(&graph, seed, 8);
        kernels += compile_kernels(WF_INSPECT(WF_AS_CUDA, graph.values[graph.count - 1].on[FUSED]),
                                   &compiler);
        assert_ok(wf_scope_end(scope));
    }
    assert_true(kernels > 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {DEVICE_TEST(a_handler_keeps_its_flags_through_a_compile),
                                       DEVICE_TEST(random_graphs_compile),
                                       DEVICE_TEST(large_scatters_and_stacks_compile)};
    return RUN_SUITE(tests);
}
