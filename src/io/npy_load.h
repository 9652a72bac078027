/* Loading a .npy file so that each rank reads only its own rows. */
#ifndef WEFT_SRC_IO_NPY_LOAD_H
#define WEFT_SRC_IO_NPY_LOAD_H

#include "src/io/npy_header.h"

typedef struct npy_reader {
    uint64_t bytes; /* the file's size */
    wf_status (*read)(void *file, uint64_t offset, void *destination, size_t bytes);
    void *file;
} npy_reader;

/* For a context that has ranks. `opened` is the outcome of opening the file on this one. */
wf_array npy_load_split(wf_context *context, const char *path, wf_status opened,
                        const npy_reader *file);

#endif
