#ifndef WEFT_SRC_RUNTIME_EVALUATE_H
#define WEFT_SRC_RUNTIME_EVALUATE_H

#include "jit/device.h"

/* An ordinary context, which evaluates on that device. Takes the device, and closes it on failure.
 * NULL on failure, which includes `opening` not being WF_OK. */
wf_context *evaluate_open_context(wf_status opening, device *opened);

#endif
