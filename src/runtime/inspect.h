#ifndef WEFT_SRC_RUNTIME_INSPECT_H
#define WEFT_SRC_RUNTIME_INSPECT_H

#include <weft/evaluate.h>

/* What starts a line of prose in that format. */
static inline const char *inspect_line_prefix(wf_format format)
{
    return format == WF_AS_PLAN   ? ""
           : format == WF_AS_LLVM ? "; "
           : format == WF_AS_ASM  ? "# "
                                  : "// ";
}

#endif
