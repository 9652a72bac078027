#include "host_copy.h"

#include "measure.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SAMPLES = 5, COPIES_PER_SAMPLE = 3, HUGE_PAGE_BYTES = 2 << 20 };

typedef struct copier {
    pthread_t thread;
    pthread_barrier_t *barrier;
    size_t bytes;
    double seconds[SAMPLES];
} copier;

static void *mapped_buffer(size_t bytes)
{
    const size_t pages = (bytes + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES;
    void *buffer = aligned_alloc(HUGE_PAGE_BYTES, pages * HUGE_PAGE_BYTES);
    require_that(buffer != NULL, "out of memory");
    madvise(buffer, bytes, MADV_HUGEPAGE);
    return memset(buffer, 1, bytes);
}

static void *copy_share(void *argument)
{
    /* Volatile, so that the compiler keeps copies that nothing reads. */
    void *(*const volatile copy)(void *, const void *, size_t) = memcpy;
    copier *self = argument;
    void *source = mapped_buffer(self->bytes), *destination = mapped_buffer(self->bytes);
    pthread_barrier_wait(self->barrier);
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double start = seconds_now();
        for (int repeat = 0; repeat < COPIES_PER_SAMPLE; repeat++)
            copy(destination, source, self->bytes);
        pthread_barrier_wait(self->barrier);
        self->seconds[sample] = (seconds_now() - start) / COPIES_PER_SAMPLE;
    }
    free(source);
    free(destination);
    return NULL;
}

double host_copy_bandwidth(size_t bytes)
{
    const size_t count = (size_t)processor_count(), share = (bytes + count - 1) / count;
    copier *copiers = calloc(count, sizeof *copiers);
    pthread_barrier_t barrier;
    require_that(copiers, "out of memory");
    pthread_barrier_init(&barrier, NULL, (unsigned)count);
    for (size_t at = 0; at < count; at++) {
        copiers[at] = (copier){.barrier = &barrier, .bytes = share};
        require_that(pthread_create(&copiers[at].thread, NULL, copy_share, &copiers[at]) == 0,
                     "cannot start a thread");
    }
    for (size_t at = 0; at < count; at++)
        pthread_join(copiers[at].thread, NULL);
    const double seconds = median(copiers[0].seconds, SAMPLES);
    pthread_barrier_destroy(&barrier);
    free(copiers);
    return 2.0 * (double)(share * count) / seconds;
}
