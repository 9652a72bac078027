/* All that libweft and libweft-mpi know of each other. It is not installed, and promises nothing:
 * the two libraries must come from the same release. */
#ifndef WEFT_SRC_SPLIT_PRIVATE_API_H
#define WEFT_SRC_SPLIT_PRIVATE_API_H

#include "src/io/draft.h"
#include "src/io/npy_load.h"
#include "src/split/transport.h"

#include <weft/device.h>

/* Raise the last term with any change to what this file declares or includes. */
enum { PRIVATE_API_VERSION = WF_VERSION * 100 + 2 };

/* The names of the struct and of the function below are in the record of the ABI. */
typedef struct seam {
    /* A distributed context over a new, ordinary one. On success it owns that and the transport. */
    wf_status (*open)(wf_context *local, const transport *link, wf_context **opened);
    wf_status (*transport_of)(const char *caller, wf_context *context, const transport **link);

    /* Beneath the public calls of the same names. */
    wf_status (*agree)(wf_context *context, wf_status status);
    wf_array (*split)(wf_array array);
    wf_array (*gather)(wf_array array);
    bool (*is_split)(wf_array array);
    wf_array (*from_local)(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data);
    wf_status (*find_rows)(const char *caller, wf_array array, int64_t *first, int64_t *count);
    wf_status (*read_rows)(wf_array array, void *destination, size_t bytes);

    /* Evaluates, shows each rank its rows, and agrees on the outcome. */
    wf_status (*visit_rows)(const char *caller, wf_array array,
                            wf_status (*visit)(const local_rows *rows, void *user), void *user);

    /* `opened` is the outcome of opening the file on this rank. */
    wf_array (*load_npy)(wf_context *context, const char *path, wf_status opened,
                         const npy_reader *file);
    size_t (*write_npy_header)(wf_dtype dtype, wf_shape shape, char out[NPY_MOST_WRITTEN_BYTES]);
    int (*draft_begin)(const char *path, draft *begun);
    int (*draft_finish)(const draft *written, int failure);

    PRINTF_LIKE(1, 2) void (*set_message)(const char *format, ...);
    wf_array (*array_error)(wf_status status);
    wf_context *(*context_failed)(wf_status status);
} seam;

/* NULL, with the reason in wf_last_error, unless `version` is this library's PRIVATE_API_VERSION.
 */
WF_API const seam *wf_private_seam(int version);

#endif
