/* Compiled kernels, kept between processes. Any fault in reading or writing is only a miss. */
#ifndef WEFT_JIT_DISK_CACHE_H
#define WEFT_JIT_DISK_CACHE_H

#include "support/text.h"

#include <limits.h>

/* A digest of the sources that decide what a description compiles to. */
extern const char generator_build_id[];

/* False if the cache is off. The folder need not exist. */
bool disk_cache_folder(char folder[PATH_MAX]);

/* Whether a write could succeed. Makes the folder. */
bool disk_cache_is_usable(void);

bool disk_cache_read(const text *key, text *binary);
void disk_cache_write(const text *key, const text *binary);

wf_status disk_cache_measure(int64_t *entries, int64_t *bytes);
wf_status disk_cache_clear(void);

#endif
