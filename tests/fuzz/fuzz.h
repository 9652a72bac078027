/* What the libFuzzer targets share. A broken promise aborts, which makes libFuzzer save the input.
 */
#ifndef WEFT_TESTS_FUZZ_FUZZ_H
#define WEFT_TESTS_FUZZ_FUZZ_H

#include <weft/weft.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* One context for the whole run, with little memory. */
wf_context *fuzz_interpreter(void);

/* Requires that the context holds nothing, and still computes. */
void fuzz_check_idle(wf_context *context);

/* A path in a folder that is removed at exit. The caller frees it. */
char *fuzz_scratch_path(const char *name);
void fuzz_write_file(const char *path, const void *contents, size_t size);

#endif
