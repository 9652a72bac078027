/* The VALUE of NAME=VALUE: a number, a list, random data or a file. */
#ifndef WEFT_TOOLS_INPUT_H
#define WEFT_TOOLS_INPUT_H

#include "report.h"

typedef struct input_request {
    wf_context *context;
    const char *name, *value;
    bool shape_only; /* nothing will read random data, so none need be made */
} input_request;

/* `*borrowed` is NULL, or memory to free once the context is closed. */
outcome input_load(const input_request *request, wf_array *array, void **borrowed);

/* `extents` is what follows the '[' of "f32[2,3]". */
outcome input_random(const input_request *request, wf_dtype dtype, const char *extents,
                     wf_array *array, void **borrowed);

/* A NULL `member` takes the only one. */
outcome input_npz(wf_context *context, const char *path, const char *member, wf_array *array);

#endif
