/* The calling thread's latest error. Whoever finds a failure words it; callers pass the status. */
#ifndef WEFT_SUPPORT_ERROR_H
#define WEFT_SUPPORT_ERROR_H

#include <weft/types.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

enum { ERROR_MESSAGE_BYTES = 4096 };

/* An argument may be wf_last_error(), to put context around an earlier message. */
PRINTF_LIKE(1, 2) void error_format(const char *format, ...);

/* Makes the message begin "NAME: ", in place of the names of the steps that it came through. With a
 * length of 0, it only drops those. */
void error_rename(const char *name, size_t length);

/* Sets the message and gives `status`. A macro, so that static analysis sees the value. */
#define error_set(status, ...) (error_format(__VA_ARGS__), (status))
#define error_out_of_memory() error_set(WF_ERROR_MEMORY, "out of host memory")

/* Returns from the calling function unless `call` gives WF_OK. */
#define TRY(call)                       \
    do {                                \
        const wf_status tried = (call); \
        if (tried != WF_OK)             \
            return tried;               \
    } while (0)

#endif
