/* Weft leaves a program's signals, locale, floating-point mode and CUDA context as it found them,
 * and its answers depend on none of them. Each case is a process of its own, with nothing loaded
 * or cached, which prints its answers and a digest of each kernel. */
#include "support/hash.h"
#include "tests/device/child.h"
#include "tests/support/process.h"

#include <dlfcn.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { ELEMENTS = 4, FLUSH_TO_ZERO = 0x8040 };

/* The C library adds a flag of its own to any action that it sets. */
#define PUBLIC_FLAGS (SA_NODEFER | SA_ONSTACK | SA_RESETHAND | SA_RESTART | SA_SIGINFO)

typedef struct surroundings {
    struct sigaction actions[NSIG];
    sigset_t blocked;
    stack_t signal_stack;
    char locale[256];
    int rounding, traps, flushes;
} surroundings;

static void observe(surroundings *seen)
{
    memset(seen, 0, sizeof *seen);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &seen->actions[number]);
    pthread_sigmask(SIG_SETMASK, NULL, &seen->blocked);
    sigaltstack(NULL, &seen->signal_stack);
    snprintf(seen->locale, sizeof seen->locale, "%s %s", setlocale(LC_ALL, NULL),
             localeconv()->decimal_point);
    seen->rounding = fegetround();
    seen->traps = fegetexcept();
    volatile double least_normal = DBL_MIN, half = least_normal / 2;
    seen->flushes = half == 0;
}

static void assert_unchanged(const surroundings *before)
{
    surroundings after;
    observe(&after);
    for (int number = 1; number < NSIG; number++) {
        const struct sigaction *old = &before->actions[number], *now = &after.actions[number];
        if (now->sa_handler != old->sa_handler || (now->sa_flags ^ old->sa_flags) & PUBLIC_FLAGS)
            fail_msg("the action for signal %d has changed", number);
        assert_int_equal(sigismember(&after.blocked, number),
                         sigismember(&before->blocked, number));
    }
    assert_ptr_equal(after.signal_stack.ss_sp, before->signal_stack.ss_sp);
    assert_int_equal(after.signal_stack.ss_flags, before->signal_stack.ss_flags);
    assert_string_equal(after.locale, before->locale);
    assert_int_equal(after.rounding, before->rounding);
    assert_int_equal(after.traps, before->traps);
    assert_int_equal(after.flushes, before->flushes);
}

static void assert_no_current_cuda_context(void)
{
    int (*get_current)(void **context) = NULL;
    void *address = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent"),
         *current = &address;
    assert_non_null(address);
    memcpy((void *)&get_current, (const void *)&address, sizeof address);
    assert_int_equal(get_current(&current), 0);
    assert_null(current);
}

/* Numbers that round, overflow or are subnormal: parsed, folded, cast, and in kernels. */
static const char *const formulas[] = {
    "x / 3 + x * 0.1 + 0.7 * tiny + sqrt(x) * 1e-45 + exp(x - 100) + (x > 0) * 1e-40",
    "float64(x) * 0.1 + 0.30000000000000004 * float64(x) ** 2 + 5e-324 + 1e23 * float64(x)",
    "x * float32(1 / 3) + float16(tiny * 1e35) + float32(16777217) + x * float32(2.0 ** -140)",
    "[tiny, tiny / 3, sqrt(tiny), tgamma(0.1), 1e308 * 10, log(0.0), 1 / 3, round(2.5)]",
    "concat((arange(0, 3 * least, least), linspace(0, least * 9, 4), arange(0.1, 1, 0.3)))",
    "float64(x) ** least, pad(float64(x), (1, 0), constant_values=least)",
    "stack([where(least, x, 0), clip(float64(x), least, None), var(x, ddof=least) + 0 * x])",
    "isnan(x ** nan) & (int8(x) < inf) & (int8(x) != -2 ** 70)",
    "sum(full((300, 4000), 0.1, float32) * x[0] + tiny), mean(x) / 7",
    "float32(ones((96, 96)) / 3) @ full((96, 96), tiny, float32)"};

static void print_bytes(wf_array array)
{
    const size_t bytes = (size_t)wf_bytes(array);
    unsigned char *values = malloc(bytes);
    assert_ok(wf_read(array, values, bytes));
    for (size_t at = 0; at < bytes && at < 256; at++)
        printf("%02x", values[at]);
    printf("\n");
    free(values);
}

static void print_answers(void)
{
    static surroundings before;
    static const float data[ELEMENTS] = {1e-39F, 1, 0, 2.7F};
    observe(&before);
    wf_context *context = wf_open(harness_device());
    const wf_array x = wf_from_host(context, WF_F32, WF_SHAPE(ELEMENTS), data);
    const wf_array values[] = {x, wf_real(1e-40), wf_real(DBL_TRUE_MIN)};
    for (size_t at = 0; at < COUNT_OF(formulas); at++) {
        wf_array results[2];
        const size_t count = (size_t)wf_expr_result_count(formulas[at]);
        assert_ok(wf_exprs(context, results, count, formulas[at], COUNT_OF(values),
                           (const char *[]){"x", "tiny", "least"}, values));
        for (wf_format format = WF_AS_CUDA; format <= WF_AS_DOT; format++) {
            const char *source = wf_inspect(format, count, results, NULL);
            printf("formula %zu in format %d: %" PRIx64 "\n", at, (int)format,
                   hash_bytes(source, strlen(source)));
        }
        for (size_t result = 0; result < count; result++)
            print_bytes(results[result]);
        assert_unchanged(&before);
    }
    uint32_t third = 0;
    assert_ok(wf_read(WF_EXPR("x[1] * (1 / 3)", x), &third, sizeof third));
    assert_int_equal(third, 0x3EAAAAAB);
    if (harness_device_is("cuda"))
        assert_no_current_cuda_context();
    wf_close(context);
    assert_unchanged(&before);
}

static void take_signal(int number)
{
    _exit(128 + number);
}

static void with_handlers(void)
{
    static char stack[1 << 16];
    assert_int_equal(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL), 0);
    static const int numbers[] = {SIGINT, SIGTERM, SIGSEGV, SIGFPE, SIGABRT, SIGUSR1};
    const struct sigaction action = {.sa_handler = take_signal, .sa_flags = SA_ONSTACK};
    for (size_t at = 0; at < COUNT_OF(numbers); at++)
        assert_int_equal(sigaction(numbers[at], &action, NULL), 0);
    signal(SIGHUP, SIG_IGN);
    print_answers();
}

static void with_a_decimal_comma(void)
{
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    print_answers();
}

static void rounding_up(void)
{
    fesetround(FE_UPWARD);
    print_answers();
}

static void rounding_down_with_traps(void)
{
    fesetround(FE_DOWNWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    print_answers();
}

static void flushing_to_zero(void)
{
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | FLUSH_TO_ZERO);
#endif
    print_answers();
}

static void run_scenario(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL);
    const int status = process_run((const char *[]){program, name, NULL});
    free(program);
    assert_string_equal(process_errors, "");
    assert_int_equal(status, 0);
}

static void assert_usual_answers(const char *name)
{
    static char usual[PROCESS_TEXT_ROOM];
    if (!usual[0]) {
        run_scenario("print_answers");
        assert_in_range(strlen(process_output), 1, PROCESS_TEXT_ROOM - 2);
        memcpy(usual, process_output, sizeof usual);
    }
    run_scenario(name);
    size_t line = 0;
    for (size_t at = 0; usual[at] || process_output[at]; at++) {
        if (usual[at] != process_output[at])
            fail_msg("expected:\n%.*s\nfound:\n%.*s", (int)strcspn(usual + line, "\n"),
                     usual + line, (int)strcspn(process_output + line, "\n"),
                     process_output + line);
        line = usual[at] == '\n' ? at + 1 : line;
    }
}

static void signal_handlers_and_their_stack_are_left_alone(void **state)
{
    (void)state;
    assert_usual_answers("with_handlers");
}

static void the_locale_neither_matters_nor_changes(void **state)
{
    (void)state;
    /* localedef warns of the categories that the file leaves out, and so exits with 1. */
    assert_in_range(
        process_run((const char *[]){"localedef", "-c", "-f", "./data/locale/characters", "-i",
                                     "./data/locale/comma", harness_scratch_path("comma"), NULL}),
        0, 1);
    setenv("LOCPATH", harness_scratch_path(""), 1);
    assert_usual_answers("with_a_decimal_comma");
}

static void rounding_and_traps_neither_matter_nor_change(void **state)
{
    (void)state;
    assert_usual_answers("rounding_up");
    assert_usual_answers("rounding_down_with_traps");
}

static void flush_to_zero_neither_matters_nor_changes(void **state)
{
    (void)state;
#ifndef __x86_64__
    print_message("this test knows only x86-64's way to flush to zero\n");
    skip();
#endif
    assert_usual_answers("flushing_to_zero");
}

int main(int count, char **arguments)
{
    static const scenario scenarios[] = {
        SCENARIO(print_answers), SCENARIO(with_handlers),    SCENARIO(with_a_decimal_comma),
        SCENARIO(rounding_up),   SCENARIO(flushing_to_zero), SCENARIO(rounding_down_with_traps)};
    if (count > 1)
        return child_main(arguments[1], scenarios, COUNT_OF(scenarios));
    setenv("WEFT_CACHE_DIR", "off", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signal_handlers_and_their_stack_are_left_alone),
        cmocka_unit_test(the_locale_neither_matters_nor_changes),
        cmocka_unit_test(rounding_and_traps_neither_matter_nor_change),
        cmocka_unit_test(flush_to_zero_neither_matters_nor_changes)};
    return RUN_SUITE(tests);
}
