/* The host's copy bandwidth, measured without Weft. */
#ifndef WEFT_BENCHMARKS_HOST_COPY_H
#define WEFT_BENCHMARKS_HOST_COPY_H

#include <stddef.h>

/* Bytes read and written per second by memcpy on every CPU, between two mapped buffers of
 * `bytes` each. */
double host_copy_bandwidth(size_t bytes);

#endif
