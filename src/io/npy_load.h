/* Loading a .npy file so that each rank reads only its own rows. */
#ifndef WEFT_SRC_IO_NPY_LOAD_H
#define WEFT_SRC_IO_NPY_LOAD_H

#include "src/io/npy_header.h"

typedef struct npy_reader {
    uint64_t bytes; /* the file's size */
    wf_status (*read)(void *file, uint64_t offset, void *destination, size_t bytes);
    void *file;
} npy_reader;

/* Writes `count` rows, from row `first`, row-major. */
typedef wf_status npy_row_filler(void *destination, int64_t first, int64_t count, void *user);

/* Makes an array that is split along `axis`, and has `fill` write this rank's rows. */
typedef wf_array npy_row_splitter(wf_context *context, wf_dtype dtype, wf_shape shape, int axis,
                                  npy_row_filler *fill, void *user);

/* For a distributed context. `opened` is the outcome of opening the file on this rank. */
wf_array npy_load_rows(wf_context *context, const char *path, wf_status opened,
                       const npy_reader *file, npy_row_splitter *split);

#endif
