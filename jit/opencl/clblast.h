/* The OpenCL back end's matrix products. */
#ifndef WEFT_JIT_OPENCL_CLBLAST_H
#define WEFT_JIT_OPENCL_CLBLAST_H

#include "jit/backend.h"

wf_status clblast_prepare(connection *link, wf_dtype dtype);
bool clblast_fits(const matrix_product *shape);
wf_status clblast_enqueue(connection *link, const product_call *job);

#endif
