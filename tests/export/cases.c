#include "tests/export/cases.h"

#include "tests/support/harness.h"
#include "tests/support/process.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_WORDS = 40 };

void cases_begin(cases *begun)
{
    snprintf(begun->path, sizeof begun->path, "%s", harness_scratch_path("cases.c"));
    begun->count = 0;
    assert_non_null(begun->file = fopen(begun->path, "w"));
    fputs("static int differ(const void *first, const void *second, long bytes)\n{\n"
          "    while (bytes-- > 0)\n"
          "        if (((const char *)first)[bytes] != ((const char *)second)[bytes])\n"
          "            return 1;\n"
          "    return 0;\n}\n",
          begun->file);
}

static size_t words_for(wf_array array)
{
    return (size_t)wf_bytes(array) / sizeof(uint64_t) + 1;
}

static void print_data(FILE *file, const char *name, int64_t number, wf_array array)
{
    uint64_t *words = calloc(words_for(array), sizeof *words);
    assert_ok(wf_read(array, words, (size_t)wf_bytes(array)));
    fprintf(file, "    static const uint64_t %s%" PRId64 "[] = {", name, number);
    for (size_t at = 0; at < words_for(array); at++)
        fprintf(file, "0x%" PRIx64 ",%s", words[at], at % 8 == 7 ? "\n" : "");
    fputs("};\n", file);
    free(words);
}

static void print_list(FILE *file, const char *type, const char *name, int64_t count)
{
    fprintf(file, "    %s *const %ss[] = {", type, name);
    for (int64_t at = 0; at < count; at++)
        fprintf(file, "%s%" PRId64 ", ", name, at);
    fputs("0};\n", file);
}

wf_status cases_add(cases *list, const wf_function *function, const wf_array *arguments,
                    const wf_array *expected)
{
    char name[32];
    snprintf(name, sizeof name, "case_%d", list->count + 1);
    wf_status status;
    const char *source = wf_function_export(function, name, &status);
    if (status != WF_OK)
        return status;
    FILE *file = list->file;
    const int64_t results = wf_function_result_count(function);
    fprintf(file, "%s\nstatic int try_%d(void)\n{\n", source, ++list->count);
    for (int64_t at = 0; at < wf_function_argument_count(function); at++)
        print_data(file, "argument", at, arguments[at]);
    for (int64_t at = 0; at < results; at++) {
        print_data(file, "expected", at, expected[at]);
        fprintf(file, "    static uint64_t result%" PRId64 "[%zu];\n", at, words_for(expected[at]));
    }
    print_list(file, "static const void", "argument", wf_function_argument_count(function));
    print_list(file, "static void", "result", results);
    /* Nothing may be assumed of the workspace, or written past it. */
    fprintf(file,
            "    enum { LAST = CASE_%d_WORKSPACE / 8 };\n"
            "    static volatile uint64_t workspace[LAST + 1];\n"
            "    for (int at = 0; at <= LAST; at++)\n        workspace[at] = UINT64_MAX;\n"
            "    %s(results, arguments, (void *)workspace);\n"
            "    return workspace[LAST] != UINT64_MAX",
            list->count, name);
    for (int64_t at = 0; at < results; at++)
        fprintf(file, " || differ(result%" PRId64 ", expected%" PRId64 ", %" PRId64 ")", at, at,
                wf_bytes(expected[at]));
    fputs(";\n}\n\n", file);
    return WF_OK;
}

void cases_end(cases *ended)
{
    fputs("int run(void)\n{\n", ended->file);
    for (int number = 1; number <= ended->count; number++)
        fprintf(ended->file, "    if (try_%d())\n        return %d;\n", number, number);
    fputs("    return 0;\n}\n", ended->file);
    assert_int_equal(fclose(ended->file), 0);
}

/* Joins lists that end with NULL. */
static int run_joined(const char *const *first, const char *const *second)
{
    const char *words[MOST_WORDS] = {NULL}, **next = words;
    while (*first)
        *next++ = *first++;
    while (*second)
        *next++ = *second++;
    return process_run(words);
}

static void build(const char *const *command, const char *const *options)
{
    if (run_joined(command, options) != 0)
        fail_msg("%s failed:\n%.4000s", *command, process_errors);
}

#define STRICTLY "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-ffreestanding", "-nostdlib"

int cases_run_here(const cases *list, const char *const *options)
{
    const char *path = harness_scratch_path("cases.so");
    build((const char *[]){"cc", STRICTLY, "-fno-stack-protector", "-shared", "-fPIC",
                           "-Wl,--no-undefined", list->path, "-o", path, NULL},
          options);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(library);
    int (*run)(void);
    *(void **)&run = dlsym(library, "run");
    const int failed = run();
    dlclose(library);
    return failed;
}

int cases_run_on_board(const cases *list, const char *board, const char *const *options)
{
    const char *path = harness_scratch_path("cases.elf");
    build((const char *[]){"arm-none-eabi-gcc", STRICTLY, "-mthumb", "export/board.s", list->path,
                           "-Wl,--section-start=.vectors=0", "-lgcc", "-o", path, NULL},
          options);
    return run_joined((const char *[]){"qemu-system-arm", "-machine", board, "-display", "none",
                                       "-serial", "none", "-monitor", "none", "-semihosting", NULL},
                      (const char *[]){"-kernel", path, NULL});
}
