/* The CPU back end's matrix products. */
#ifndef WEFT_JIT_CPU_BLAS_H
#define WEFT_JIT_CPU_BLAS_H

#include "jit/backend.h"

wf_status blas_prepare(connection *link, wf_dtype dtype);
wf_status blas_multiply(connection *link, const product_call *job);

#endif
