/* NumPy's .npy files. */
#ifndef WEFT_NPY_H
#define WEFT_NPY_H

#include "types.h"

WF_BEGIN_DECLARATIONS

#define WF_MAX_NPY_HEADER_BYTES 65536

/* Loads format versions 1 to 3, in either byte order, in C or Fortran order. NumPy has no
 * bfloat16 of its own, and saves that of ml_dtypes as two untyped bytes, "<V2": Weft reads and
 * writes that type as WF_BF16. A header that claims more data than there is allocates nothing. */
WF_API wf_array wf_load_npy(wf_context *context, const char *path);

/* The same for a file's contents in memory, which are copied. */
WF_API wf_array wf_load_npy_memory(wf_context *context, const void *contents, size_t bytes);

/* Evaluates the array and saves it. The file is written beside `path` and then renamed, so a
 * failure leaves an older file whole. A pipe or a device is written directly. */
WF_API wf_status wf_save_npy(wf_array array, const char *path);

WF_END_DECLARATIONS

#endif
