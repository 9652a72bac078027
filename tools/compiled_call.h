/* A session's formula as a compiled function, with the memory that wf_call runs it on. */
#ifndef WEFT_TOOLS_COMPILED_CALL_H
#define WEFT_TOOLS_COMPILED_CALL_H

#include "session.h"

#include <weft/interop.h>

typedef struct compiled_call {
    wf_function *function;
    size_t argument_count, count;
    const void **memory; /* the arguments', and then the results' */
    wf_export **owners;
    uint64_t *numbers;
} compiled_call;

/* A failure is not reported, since some formulas can only be run: those with a mask, for one.
 * Call compiled_call_close whatever the status. */
wf_status compiled_call_open(compiled_call *call, const session *current);
wf_status compiled_call_run(const compiled_call *call);
void compiled_call_close(compiled_call *call);

#endif
