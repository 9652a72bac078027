#include "jit/gpu/written.h"

#include "codegen/emit.h"

#include <stdlib.h>

wf_status written_kernel_acquire(device *owner, const written_kernel *written,
                                 compiled_kernel **acquired)
{
    const kernel head = {.parameter_count = written->buffer_count + written->number_count,
                         .is_written = true,
                         .device = *device_target(owner)};
    text bytes = {0};
    text_append_bytes(&bytes, &head, offsetof(kernel, values));
    for (int at = 0; at < head.parameter_count; at++) {
        const kernel_parameter parameter = {.kind = at < written->buffer_count ? PARAMETER_OUTPUT
                                                                               : PARAMETER_SCALAR,
                                            .type = WF_I64};
        text_append_bytes(&bytes, &parameter, sizeof parameter);
    }
    emit_written_preamble(&head.device, &bytes);
    text_append(&bytes, written->definitions);
    for (const char *const *line = written->source; *line; line++) {
        text_append(&bytes, *line);
        text_append(&bytes, "\n");
    }
    const size_t length = bytes.length + 1;
    char *block;
    TRY(text_finish(&bytes, &block));
    kernel *description = (kernel *)block;
    description->bytes = (uint32_t)length;
    const wf_status status = compiled_kernel_acquire(owner, description, acquired);
    free(block);
    return status;
}
