/* Exit statuses, and the messages that go with them. */
#ifndef WEFT_TOOLS_REPORT_H
#define WEFT_TOOLS_REPORT_H

#include <stdio.h>
#include <weft/weft.h>

typedef enum outcome { SUCCEEDED = 0, FAILED = 1, MISUSED = 2 } outcome;

/* Where messages go: standard error, unless they are redirected to a stream that is not NULL. */
FILE *report_stream(void);
void report_redirect(FILE *stream);

__attribute__((format(printf, 1, 2))) void report_line(const char *format, ...);
#define report_failure(...) (report_line(__VA_ARGS__), FAILED)
#define report_misuse(...) (report_line(__VA_ARGS__), MISUSED)

static inline outcome report_status(wf_status status)
{
    return status == WF_OK ? SUCCEEDED : report_failure("%s", wf_last_error());
}

/* Returns from the calling function unless `step` succeeds. */
#define REQUIRE(step)                    \
    do {                                 \
        const outcome required = (step); \
        if (required != SUCCEEDED)       \
            return required;             \
    } while (0)

/* Gives `result`, unless the standard output could not be written. */
outcome report_flush(outcome result);

/* Zeroed memory. Running out of it ends the command. */
__attribute__((returns_nonnull)) void *allocate_or_exit(size_t count, size_t size);

#endif
