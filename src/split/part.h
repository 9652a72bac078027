/* Making split arrays, and reaching this rank's part of one. */
#ifndef WEFT_SRC_SPLIT_PART_H
#define WEFT_SRC_SPLIT_PART_H

#include "src/graph/node.h"
#include "src/io/npy_load.h"
#include "src/split/transport.h"

/* Hooks. The first is for a buffer, which every rank was given whole. */
wf_status part_admit_data(node *fresh);
wf_status part_create_failed(wf_context *context, wf_status status, wf_dtype dtype,
                             const wf_shape *shape, node **created);
wf_status part_split_like(node *array, const node *model, node **placed);

/* Beneath the public calls. */
wf_array part_split(wf_array array);
wf_array part_gather(wf_array array);
bool part_is_split(wf_array array);
wf_array part_from_local(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data);
wf_status part_find_rows(const char *caller, wf_array array, int64_t *first, int64_t *count);
wf_status part_read_rows(wf_array array, void *destination, size_t bytes);
wf_status part_visit_rows(const char *caller, wf_array array,
                          wf_status (*visit)(const local_rows *rows, void *user), void *user);

/* An array, not empty, that is split evenly along `axis`. Any failure waits for an agreement. */
wf_array part_from_filler(wf_context *context, wf_dtype dtype, wf_shape shape, int axis,
                          npy_row_filler *fill, void *user);

/* Makes sure that the local node of an evaluated array has its data. Sends nothing. */
wf_status part_secure(node *array);

#endif
