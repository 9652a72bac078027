/* The VALUE of NAME=VALUE: a number, a list, random data or a file. */
#ifndef WEFT_TOOLS_INPUT_H
#define WEFT_TOOLS_INPUT_H

#include "report.h"

typedef struct input_request {
    wf_context *context;
    const char *name, *value;
    bool shape_only; /* nothing will read random data, so none need be made */
    int part,
        parts; /* unless `parts` is 0, random data and archives give one share of their rows */
} input_request;

typedef enum input_kind { INPUT_NUMBER, INPUT_LIST, INPUT_RANDOM, INPUT_NPZ, INPUT_NPY } input_kind;

input_kind input_classify(const char *value);

/* The rows that the request wants, out of `rows`. */
wf_index input_rows(const input_request *request, int64_t rows);

/* `*borrowed` is NULL, or memory to free once the context is closed. */
typedef outcome input_loader(const input_request *request, wf_array *array, void **borrowed);
input_loader input_load;

/* `extents` is what follows the '[' of "f32[2,3]". */
outcome input_random(const input_request *request, wf_dtype dtype, const char *extents,
                     wf_array *array, void **borrowed);

/* A NULL `member` takes the only one. */
outcome input_npz(wf_context *context, const char *path, const char *member, wf_array *array);

#endif
