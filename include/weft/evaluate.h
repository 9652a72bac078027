/* Getting results, and looking at the kernels that give them. */
#ifndef WEFT_EVALUATE_H
#define WEFT_EVALUATE_H

#include "types.h"

WF_BEGIN_DECLARATIONS

/* Computes and stores arrays together, so that they share work. A GPU may still be running on
 * return. */
#define WF_EVAL(...) wf_eval(WF_DETAIL_LIST(wf_array, __VA_ARGS__))
WF_API wf_status wf_eval(size_t count, const wf_array *arrays);

/* Computes into the caller's memory, row-major, and waits. `bytes` must be the array's exact
 * size. On a CPU the kernel writes there directly, and an array that is not kept stays lazy
 * unless it is tiny or its graph is long. */
WF_API wf_status wf_read(wf_array array, void *destination, size_t bytes);

/* The same for several arrays in one pass. The destinations must not overlap each other. */
WF_API wf_status wf_read_many(size_t count, const wf_array *arrays, void *const *destinations,
                              const size_t *bytes);

/* Read an array of one element, of any real type. wf_read_int converts floats as wf_astype does,
 * and refuses an integer that does not fit in int64. */
WF_API wf_status wf_read_real(wf_array array, double *value);
WF_API wf_status wf_read_int(wf_array array, int64_t *value);

typedef enum wf_format {
    WF_AS_CUDA = 0,
    WF_AS_OPENCL = 1,
    WF_AS_LLVM = 2,
    WF_AS_PLAN = 3, /* the kernels, what each reads and writes, and why each cut was made */
    WF_AS_DOT = 4,  /* the graph, for Graphviz */
    WF_AS_ASM = 5,  /* this CPU's machine code; the one format that needs LLVM installed */
    WF_AS_GLSL = 6, /* Vulkan compute shaders */
    WF_AS_C = 7     /* of a function only: see wf_function_export */
} wf_format;

/* What evaluating the arrays together would run, on any context. Runs nothing. The string lives
 * as a temporary does. It is never NULL: on failure it is wf_last_error(), and `*status`, if
 * `status` is not NULL, says so. */
#define WF_INSPECT(format, ...) wf_inspect(format, WF_DETAIL_LIST(wf_array, __VA_ARGS__), NULL)
WF_API const char *wf_inspect(wf_format format, size_t count, const wf_array *arrays,
                              wf_status *status);

WF_END_DECLARATIONS

#endif
