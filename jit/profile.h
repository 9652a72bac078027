/* Totals for each kernel and library call. A row outlives its kernel's eviction from the cache. */
#ifndef WEFT_JIT_PROFILE_H
#define WEFT_JIT_PROFILE_H

#include "codegen/kernel.h"

#include <pthread.h>

typedef struct profile_row {
    uint64_t hash; /* of the description, or of a library call's formula */
    char *formula;
    int64_t launches, nanoseconds, bytes;
} profile_row;

typedef struct profile {
    pthread_mutex_t lock;
    profile_row *rows;
    int64_t count, capacity;
} profile;

/* Makes sure of a row before the launch, so that recording it cannot fail afterwards. A library
 * call has no description, and its formula is `call`. */
wf_status profile_prepare(profile *table, uint64_t hash, const kernel *description,
                          const char *call);
void profile_record(profile *table, uint64_t hash, int64_t nanoseconds, int64_t bytes);

int64_t profile_count(profile *table);
wf_status profile_read(profile *table, int64_t position, profile_row *row);
void profile_clear(profile *table);

#endif
