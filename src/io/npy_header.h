/* The start of a .npy file: a magic string, a version, a length, and a Python dictionary. */
#ifndef WEFT_SRC_IO_NPY_HEADER_H
#define WEFT_SRC_IO_NPY_HEADER_H

#include "support/error.h"

#define NPY_MAGIC "\x93NUMPY"

enum { NPY_MAGIC_BYTES = sizeof NPY_MAGIC - 1, NPY_MOST_WRITTEN_BYTES = 512 };

typedef struct npy_header {
    wf_dtype dtype;
    wf_shape shape;
    bool fortran_order;
    bool swapped; /* the byte order is not the host's */
} npy_header;

wf_status npy_header_parse(const char *dictionary, npy_header *header);

/* Writes all that comes before the data, for C order and the host's bytes. Gives its length. */
size_t npy_header_write(wf_dtype dtype, wf_shape shape, char out[NPY_MOST_WRITTEN_BYTES]);

#endif
