#ifndef WEFT_SRC_RUNTIME_INSPECT_H
#define WEFT_SRC_RUNTIME_INSPECT_H

#include "support/text.h"

#include <weft/evaluate.h>

/* What starts a line of prose in that format. */
static inline const char *inspect_line_prefix(wf_format format)
{
    return format == WF_AS_PLAN   ? ""
           : format == WF_AS_LLVM ? "; "
           : format == WF_AS_ASM  ? "# "
                                  : "// ";
}

wf_status inspect_check_format(wf_format format);

/* Plans for the device that the format stands for, in place of the request's. Not for WF_AS_DOT. */
struct program_request;
wf_status inspect_program(wf_format format, const struct program_request *wanted, text *out);

/* Frees `out`. If `status` is WF_OK, gives its text as a temporary. */
wf_status inspect_finish(wf_context *context, wf_status status, text *out, const char **result);

#endif
