/* Description in, source text out. No device and no state. */
#ifndef WEFT_CODEGEN_EMIT_H
#define WEFT_CODEGEN_EMIT_H

#include "codegen/kernel.h"
#include "support/text.h"

/* The entry point of every kernel.
 * CPU: void weft_kernel(const uint64_t *words, int64_t first_task, int64_t end_task).
 * GPU: takes the parameters in order, in a one-dimensional grid of one group for each task.
 * For GLSL, see c/glsl.h. */
#define KERNEL_ENTRY "weft_kernel"

/* Appends the source, in the language of the description's target. */
wf_status emit_source(const kernel *description, text *out);

/* Appends what the kernel computes, in a formula's notation, each line after `prefix`. */
wf_status emit_formula(const kernel *description, const char *prefix, text *out);

/* Appends the schedule as an indented loop nest. `words` has the value of each parameter that is an
 * index, and `tasks` is the launch's. */
wf_status emit_schedule(const kernel *description, const uint64_t *words, int64_t tasks, text *out);

#endif
