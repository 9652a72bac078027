/* The hand-fused loops over tables, and over pairs of points. */
#include "hand_fused_span.h"

#include <float.h>
#include <math.h>

/* The extents that the workloads fix. */
enum { ROW_LENGTH = 1024, STATISTICS_COLUMNS = 256, CENTRES = 64, DIMENSIONS = 8 };

void hand_fused_bias_gelu(const job *work)
{
    const size_t columns = work->columns;
    const float *bias = work->inputs[1];
#pragma omp parallel for num_threads(work->threads)
    for (size_t row = 0; row < work->rows; row++) {
        const float *x = (const float *)work->inputs[0] + row * columns;
        float *result = (float *)work->outputs[0] + row * columns;
        for (size_t first = 0, count; first < columns; first += count) {
            count = span_length(result + first, columns - first);
            span buffer;
            float *out = span_begin(work, &buffer, result + first);
#pragma omp simd
            for (size_t at = 0; at < count; at++) {
                /* (1 + tanh z) / 2 is 1 / (1 + exp(-2 z)), which costs less. */
                const float y = x[first + at] + bias[first + at];
                out[at] = y / (1.0f + expf(-2 * 0.7978845608f * (y + 0.044715f * y * y * y)));
            }
            span_end(work, &buffer, result + first, count * sizeof(float));
        }
    }
}

static inline void prefetch_span(const float *first)
{
    for (size_t at = 0; at < SPAN_FLOATS; at += LINE_BYTES / sizeof(float))
        __builtin_prefetch(first + at);
}

/* Asks for a span of the next row while this one, which is in the cache, is worked on. */
static inline void prefetch_next_row(const job *work, size_t row, const float *position)
{
    if (row + 1 < work->rows)
        prefetch_span(position + ROW_LENGTH);
}

void hand_fused_softmax(const job *work)
{
#pragma omp parallel for num_threads(work->threads)
    for (size_t row = 0; row < work->rows; row++) {
        const float *x = (const float *)work->inputs[0] + row * ROW_LENGTH;
        float *result = (float *)work->outputs[0] + row * ROW_LENGTH;
        _Alignas(LINE_BYTES) float powers[ROW_LENGTH];
        float most = -FLT_MAX, sum = 0;
        for (size_t at = 0; at < ROW_LENGTH; at++)
            most = fmaxf(most, x[at]);
        for (size_t first = 0; first < ROW_LENGTH; first += SPAN_FLOATS) {
            prefetch_next_row(work, row, x + first);
            for (size_t at = 0; at < SPAN_FLOATS; at++) {
                powers[first + at] = expf(x[first + at] - most);
                sum += powers[first + at];
            }
        }
        const float scale = 1 / sum;
        for (size_t first = 0; first < ROW_LENGTH; first += SPAN_FLOATS) {
            span buffer;
            float *out = span_begin(work, &buffer, result + first);
#pragma omp simd
            for (size_t at = 0; at < SPAN_FLOATS; at++)
                out[at] = powers[first + at] * scale;
            span_end(work, &buffer, result + first, SPAN_BYTES);
        }
    }
}

void hand_fused_layer_norm(const job *work)
{
    const float *gain = work->inputs[1], *bias = work->inputs[2];
#pragma omp parallel for num_threads(work->threads)
    for (size_t row = 0; row < work->rows; row++) {
        const float *x = (const float *)work->inputs[0] + row * ROW_LENGTH;
        float *result = (float *)work->outputs[0] + row * ROW_LENGTH;
        float sum = 0, squares = 0;
        for (size_t at = 0; at < ROW_LENGTH; at++)
            sum += x[at];
        const float mean = sum / ROW_LENGTH;
        for (size_t at = 0; at < ROW_LENGTH; at++)
            squares += (x[at] - mean) * (x[at] - mean);
        const float scale = 1 / sqrtf(squares / ROW_LENGTH + 1e-5f);
        for (size_t first = 0; first < ROW_LENGTH; first += SPAN_FLOATS) {
            prefetch_next_row(work, row, x + first);
            span buffer;
            float *out = span_begin(work, &buffer, result + first);
#pragma omp simd
            for (size_t at = 0; at < SPAN_FLOATS; at++)
                out[at] = (x[first + at] - mean) * scale * gain[first + at] + bias[first + at];
            span_end(work, &buffer, result + first, SPAN_BYTES);
        }
    }
}

void hand_fused_column_stats(const job *work)
{
    enum { WIDTH = STATISTICS_COLUMNS };
    float sums[WIDTH] = {0}, squares[WIDTH] = {0}, most[WIDTH];
    for (size_t at = 0; at < WIDTH; at++)
        most[at] = -FLT_MAX;
#pragma omp parallel for num_threads(work->threads) reduction(+ : sums, squares) reduction(max : most)
    for (size_t row = 0; row < work->rows; row++) {
        const float *x = (const float *)work->inputs[0] + row * WIDTH;
#pragma omp simd
        for (size_t at = 0; at < WIDTH; at++) {
            sums[at] += x[at];
            squares[at] += x[at] * x[at];
            most[at] = fmaxf(most[at], x[at]);
        }
    }
    memcpy(work->outputs[0], sums, sizeof sums);
    memcpy(work->outputs[1], squares, sizeof squares);
    memcpy(work->outputs[2], most, sizeof most);
}

void hand_fused_jacobi(const job *work)
{
    const size_t columns = work->columns, width = columns - 2;
#pragma omp parallel for num_threads(work->threads)
    for (size_t row = 0; row < work->rows - 2; row++) {
        float *result = (float *)work->outputs[0] + row * width;
        for (size_t first = 0, count; first < width; first += count) {
            count = span_length(result + first, width - first);
            const float *above = (const float *)work->inputs[0] + row * columns + first;
            const float *level = above + columns, *below = level + columns;
            span buffer;
            float *out = span_begin(work, &buffer, result + first);
#pragma omp simd
            for (size_t at = 0; at < count; at++)
                out[at] = 0.2f * (level[at + 1] + level[at] + level[at + 2] + below[at + 1] +
                                  above[at + 1]);
            span_end(work, &buffer, result + first, count * sizeof(float));
        }
    }
}

enum { BLOCK = 16, BLOCK_AREA = BLOCK * BLOCK, TILE = SPAN_FLOATS, ROWS_AHEAD = 4 };

static inline void interleave_halves(float *restrict to, const float *restrict from)
{
    for (size_t at = 0; at < BLOCK_AREA / 2; at++) {
        to[2 * at] = from[at];
        to[2 * at + 1] = from[BLOCK_AREA / 2 + at];
    }
}

/* Four perfect shuffles transpose a 16 by 16 block, and compile to vector permutes. */
static inline void transpose_block(float *to, const float *from, size_t from_stride)
{
    _Alignas(LINE_BYTES) float even[BLOCK_AREA], odd[BLOCK_AREA];
    for (size_t row = 0; row < BLOCK; row++)
        memcpy(even + row * BLOCK, from + row * from_stride, BLOCK * sizeof(float));
    interleave_halves(odd, even);
    interleave_halves(even, odd);
    interleave_halves(odd, even);
    interleave_halves(even, odd);
    for (size_t row = 0; row < BLOCK; row++)
        memcpy(to + row * TILE, even + row * BLOCK, BLOCK * sizeof(float));
}

/* The side is a multiple of BLOCK. */
void hand_fused_transpose_add(const job *work)
{
    const size_t side = work->rows;
    const float *a = work->inputs[0], *b = work->inputs[1];
    float *result = work->outputs[0];
#pragma omp parallel for num_threads(work->threads) collapse(2)
    for (size_t top = 0; top < side; top += TILE)
        for (size_t left = 0; left < side; left += TILE) {
            const size_t height = smaller(TILE, side - top), width = smaller(TILE, side - left);
            _Alignas(LINE_BYTES) float tile[TILE][TILE];
            for (size_t column = 0; column < width; column += BLOCK) {
                for (size_t next = column + BLOCK; next < smaller(column + 2 * BLOCK, width);
                     next++)
                    prefetch_span(b + (left + next) * side + top);
                for (size_t row = 0; row < height; row += BLOCK)
                    transpose_block(&tile[row][column], b + (left + column) * side + top + row,
                                    side);
            }
            for (size_t row = 0; row < height; row++) {
                const size_t first = (top + row) * side + left;
                if (row + ROWS_AHEAD < height) {
                    prefetch_span(a + first + ROWS_AHEAD * side);
                    if (!work->streaming)
                        prefetch_span(result + first + ROWS_AHEAD * side);
                }
                span buffer;
                float *out = span_begin(work, &buffer, result + first);
#pragma omp simd
                for (size_t at = 0; at < width; at++)
                    out[at] = a[first + at] + tile[row][at];
                span_end(work, &buffer, result + first, width * sizeof(float));
            }
        }
}

/* Points that go through the vector lanes together. Their count is a multiple of this. */
enum { GROUP = 32 };

void hand_fused_nbody(const job *work)
{
    const size_t count = work->rows;
    const float *x = work->inputs[0], *y = work->inputs[1], *z = work->inputs[2];
    const float *mass = work->inputs[3];
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < count; first += GROUP) {
        float pull[3][GROUP] = {{0}};
        for (size_t other = 0; other < count; other++)
            for (size_t at = 0; at < GROUP; at++) {
                const float dx = x[other] - x[first + at], dy = y[other] - y[first + at];
                const float dz = z[other] - z[first + at];
                const float square = dx * dx + dy * dy + dz * dz + 0.01f;
                const float weight = mass[other] * (1 / sqrtf(square * square * square));
                pull[0][at] += dx * weight;
                pull[1][at] += dy * weight;
                pull[2][at] += dz * weight;
            }
        for (size_t axis = 0; axis < 3; axis++)
            memcpy((float *)work->outputs[axis] + first, pull[axis], sizeof *pull);
    }
}

void hand_fused_nearest_centre(const job *work)
{
    const float *points = work->inputs[0], *centres = work->inputs[1];
    int64_t *result = work->outputs[0];
#pragma omp parallel for num_threads(work->threads)
    for (size_t first = 0; first < work->rows; first += GROUP) {
        float coordinates[DIMENSIONS][GROUP], least[GROUP];
        int32_t nearest[GROUP] = {0};
        for (size_t at = 0; at < GROUP; at++) {
            least[at] = FLT_MAX;
            for (size_t axis = 0; axis < DIMENSIONS; axis++)
                coordinates[axis][at] = points[(first + at) * DIMENSIONS + axis];
        }
        for (int32_t centre = 0; centre < CENTRES; centre++)
#pragma omp simd
            for (size_t at = 0; at < GROUP; at++) {
                float square = 0;
#pragma GCC unroll 8
                for (int axis = 0; axis < DIMENSIONS; axis++) {
                    const float gap = coordinates[axis][at] - centres[centre * DIMENSIONS + axis];
                    square += gap * gap;
                }
                nearest[at] = square < least[at] ? centre : nearest[at];
                least[at] = fminf(square, least[at]);
            }
        for (size_t at = 0; at < GROUP; at++)
            result[first + at] = nearest[at];
    }
}
