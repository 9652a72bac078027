/* The hand-fused loops over vectors. */
#include "hand_fused_span.h"

#include <math.h>

bool hand_fused_is_parallel(void)
{
#ifdef _OPENMP
    return true;
#else
    return false;
#endif
}

static inline void *output_begin(const job *work, span *buffers, int output, size_t offset)
{
    return span_begin(work, &buffers[output], (char *)work->outputs[output] + offset);
}

static inline void outputs_end(const job *work, const span *buffers, int count, size_t offset,
                               size_t bytes)
{
    for (int output = 0; output < count; output++)
        span_end(work, &buffers[output], (char *)work->outputs[output] + offset, bytes);
}

void hand_fused_copy(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += SPAN_FLOATS) {
        const size_t count = smaller(SPAN_FLOATS, work->rows - first);
        const float *a = (const float *)work->inputs[0] + first;
        span buffers[1];
        float *out = output_begin(work, buffers, 0, first * sizeof(float));
#pragma omp simd
        for (size_t at = 0; at < count; at++)
            out[at] = a[at];
        outputs_end(work, buffers, 1, first * sizeof(float), count * sizeof(float));
    }
}

void hand_fused_add(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += SPAN_FLOATS) {
        const size_t count = smaller(SPAN_FLOATS, work->rows - first);
        const float *a = (const float *)work->inputs[0] + first;
        const float *b = (const float *)work->inputs[1] + first;
        span buffers[1];
        float *out = output_begin(work, buffers, 0, first * sizeof(float));
#pragma omp simd
        for (size_t at = 0; at < count; at++)
            out[at] = a[at] + b[at];
        outputs_end(work, buffers, 1, first * sizeof(float), count * sizeof(float));
    }
}

void hand_fused_triad(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += SPAN_FLOATS) {
        const size_t count = smaller(SPAN_FLOATS, work->rows - first);
        const float *a = (const float *)work->inputs[0] + first;
        const float *b = (const float *)work->inputs[1] + first;
        span buffers[1];
        float *out = output_begin(work, buffers, 0, first * sizeof(float));
#pragma omp simd
        for (size_t at = 0; at < count; at++)
            out[at] = a[at] + 3.0f * b[at];
        outputs_end(work, buffers, 1, first * sizeof(float), count * sizeof(float));
    }
}

void hand_fused_chain(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += SPAN_FLOATS) {
        const size_t count = smaller(SPAN_FLOATS, work->rows - first);
        const float *a = (const float *)work->inputs[0] + first;
        const float *b = (const float *)work->inputs[1] + first;
        const float *c = (const float *)work->inputs[2] + first;
        span buffers[1];
        float *out = output_begin(work, buffers, 0, first * sizeof(float));
#pragma omp simd
        for (size_t at = 0; at < count; at++) {
            /* The base is positive, and these two cost less than powf. */
            const float power = exp2f(c[at] * log2f(b[at]));
            out[at] =
                (a[at] + b[at]) * (a[at] - b[at]) / (c[at] * c[at] + 1.0f) + a[at] * a[at] - power;
        }
        outputs_end(work, buffers, 1, first * sizeof(float), count * sizeof(float));
    }
}

static inline float normal_cdf(float x)
{
    return 0.5f + 0.5f * erff(x * 0.7071067811865476f);
}

void hand_fused_black_scholes(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += SPAN_FLOATS) {
        const size_t count = smaller(SPAN_FLOATS, work->rows - first);
        const float *spot = (const float *)work->inputs[0] + first;
        const float *strike = (const float *)work->inputs[1] + first;
        const float *years = (const float *)work->inputs[2] + first;
        span buffers[2];
        float *call = output_begin(work, buffers, 0, first * sizeof(float));
        float *put = output_begin(work, buffers, 1, first * sizeof(float));
#pragma omp simd
        for (size_t at = 0; at < count; at++) {
            const float rate = 0.02f, volatility = 0.30f, root = volatility * sqrtf(years[at]);
            const float drift = (rate + 0.5f * volatility * volatility) * years[at];
            const float d1 = (logf(spot[at] / strike[at]) + drift) / root;
            const float discounted = strike[at] * expf(-rate * years[at]);
            const float price = spot[at] * normal_cdf(d1) - discounted * normal_cdf(d1 - root);
            call[at] = price;
            put[at] = price - spot[at] + discounted;
        }
        outputs_end(work, buffers, 2, first * sizeof(float), count * sizeof(float));
    }
}

void hand_fused_haversine(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += SPAN_DOUBLES) {
        const size_t count = smaller(SPAN_DOUBLES, work->rows - first);
        const double *latitude1 = (const double *)work->inputs[0] + first;
        const double *longitude1 = (const double *)work->inputs[1] + first;
        const double *latitude2 = (const double *)work->inputs[2] + first;
        const double *longitude2 = (const double *)work->inputs[3] + first;
        span buffers[1];
        double *out = output_begin(work, buffers, 0, first * sizeof(double));
#pragma omp simd
        for (size_t at = 0; at < count; at++) {
            const double north = sin((latitude2[at] - latitude1[at]) / 2);
            const double east = sin((longitude2[at] - longitude1[at]) / 2);
            const double h = north * north + cos(latitude1[at]) * cos(latitude2[at]) * east * east;
            out[at] = 2 * atan2(sqrt(h), sqrt(1 - h));
        }
        outputs_end(work, buffers, 1, first * sizeof(double), count * sizeof(double));
    }
}

void hand_fused_adam(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += SPAN_FLOATS) {
        const size_t count = smaller(SPAN_FLOATS, work->rows - first);
        const float *p = (const float *)work->inputs[0] + first;
        const float *g = (const float *)work->inputs[1] + first;
        const float *m = (const float *)work->inputs[2] + first;
        const float *v = (const float *)work->inputs[3] + first;
        span buffers[3];
        float *new_p = output_begin(work, buffers, 0, first * sizeof(float));
        float *new_m = output_begin(work, buffers, 1, first * sizeof(float));
        float *new_v = output_begin(work, buffers, 2, first * sizeof(float));
#pragma omp simd
        for (size_t at = 0; at < count; at++) {
            const float mean = 0.9f * m[at] + 0.1f * g[at];
            const float square = 0.999f * v[at] + 0.001f * g[at] * g[at];
            new_p[at] = p[at] - 1e-3f * mean / (sqrtf(square) + 1e-8f);
            new_m[at] = mean;
            new_v[at] = square;
        }
        outputs_end(work, buffers, 3, first * sizeof(float), count * sizeof(float));
    }
}

/* Floats are summed within a block, and blocks in a double. */
enum { BLOCK = 8192 };

void hand_fused_read(const job *work)
{
    const float *a = work->inputs[0];
    double total = 0;
#pragma omp parallel for num_threads(work->threads) reduction(+ : total)
    for (size_t first = 0; first < work->rows; first += BLOCK) {
        const size_t end = smaller(first + BLOCK, work->rows);
        float sum = 0;
        for (size_t at = first; at < end; at++)
            sum += a[at];
        total += sum;
    }
    *(float *)work->outputs[0] = (float)total;
}

void hand_fused_squared_error(const job *work)
{
    const float *a = work->inputs[0], *b = work->inputs[1];
    double total = 0;
#pragma omp parallel for num_threads(work->threads) reduction(+ : total)
    for (size_t first = 0; first < work->rows; first += BLOCK) {
        const size_t end = smaller(first + BLOCK, work->rows);
        float sum = 0;
        for (size_t at = first; at < end; at++)
            sum += (a[at] - b[at]) * (a[at] - b[at]);
        total += sum;
    }
    *(float *)work->outputs[0] = (float)total;
}
