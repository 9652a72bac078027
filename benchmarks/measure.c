#include "measure.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void stop(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    exit(EXIT_FAILURE);
}

void require(wf_status status)
{
    if (status != WF_OK)
        stop(wf_last_error());
}

int64_t require_count(const char *text, int64_t most)
{
    char *end = NULL;
    const long long count = strtoll(text, &end, 10);
    if (count < 1 || count > most || *end != '\0') {
        fprintf(stderr, "'%s' is not a whole number from 1 to %lld\n", text, (long long)most);
        exit(EXIT_FAILURE);
    }
    return count;
}

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int compare_samples(const void *first, const void *second)
{
    const double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

double median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

int processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
