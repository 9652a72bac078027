/* Transforms whose length is a power of two. A pass is one step of Stockham's method with a radix
 * of up to some hundreds, or a whole short row. A block takes a tile of those steps into shared
 * memory, and does each as smaller steps of the same method there. */
#include "jit/fft.h"

#include "jit/gpu/written.h"

#include <stdlib.h>

enum { TILE_BYTES = 16384, PER_THREAD = 8, NEIGHBOUR_BITS = 3, SHORTEST = 64 };

/* A pass reads (outer, RADIX, rest, stride), and writes (outer, rest, RADIX, stride). A column is
 * one choice of all but the radix's axis. PLACE spreads a tile over the memory's banks. */
// clang-format off
static const char *const source[] = {
    "#define PLACE(at) tile[(at) + ((at) >> 4) + ((at) >> 8)]",
    "#define TIMES(z, w) { const real t = z.x * w.x - z.y * w.y; z.y = z.x * w.y + z.y * w.x; z.x = t; }",
    "#define SWAPPED(z) if (is_backward != 0) { const real t = z.x; z.x = z.y; z.y = t; }",
    "DECLARATIONS",
    "    SHARED pair tile[TILE + TILE / 16 + TILE / 256];",
    "BODY",
    "    const int thread = THREAD, width = TILE / RADIX;",
    "    const i64 stride = IS_UNIT ? 1 : given_stride, span = IS_ROW ? 1 : rest * stride;",
    "    const i64 first = CAST(i64, BLOCK) * width;",
    "    UNROLLED for (int step = 0; step < TILE / THREADS; step++) {",
    "        const int at = step * THREADS + thread, term = IS_ROW ? at % RADIX : at / width;",
    "        const int own = IS_ROW ? at / RADIX : thread % width;",
    "        const i64 column = first + own < columns ? first + own : 0;",
    "        pair z = AT(pair, from, (column / span * RADIX + term) * span + column % span);",
    "        SWAPPED(z)",
    "        PLACE(own * RADIX + term) = z;",
    "    }",
    "    UNROLLED for (int stage = 0; stage < (BITS + 2) / 3; stage++) {",
    "        const int apart = 1 << 3 * stage, left = RADIX / apart, count = left < 8 ? left : 8;",
    "        const int each = RADIX / count;",
    "        pair v[8];",
    "        BARRIER;",
    "        UNROLLED for (int at = 0; at < 8; at++) {",
    "            const int step = thread % (TILE / 8) + at / count * (TILE / 8);",
    "            v[at] = PLACE(step / each * RADIX + step % each + at % count * each);",
    "        }",
    "        UNROLLED for (int gap = 4; gap > 0; gap /= 2)",
    "            UNROLLED for (int at = 0; at < 8; at++) {",
    "                if (gap >= count || (at & gap) != 0) continue;",
    "                const int eighths = at % gap * (4 / gap);",
    "                const real x = v[at].x - v[at + gap].x, y = v[at].y - v[at + gap].y;",
    "                const real root = ROOT_HALF;",
    "                v[at].x += v[at + gap].x;",
    "                v[at].y += v[at + gap].y;",
    "                v[at + gap].x = eighths == 0 ? x : eighths == 2 ? y : root * (eighths == 1 ? y + x : y - x);",
    "                v[at + gap].y = eighths == 0 ? y : eighths == 2 ? -x : root * (eighths == 1 ? y - x : -x - y);",
    "            }",
    "        pair powers[8];",
    "        if (left > 8) TURN(powers[1], CAST(real, thread % each / apart) / left)",
    "        BARRIER;",
    "        UNROLLED for (int at = 0; at < 8; at++) {",
    "            const int step = thread + at / count * (TILE / 8), term = at % count;",
    "            const int reversed = (term % 2 * 4 + (term & 2) + term / 4) * count / 8;",
    "            pair z = v[at - term + reversed];",
    "            if (left > 8 && term > 1) {",
    "                powers[term] = powers[term / 2];",
    "                TIMES(powers[term], powers[term - term / 2])",
    "            }",
    "            if (left > 8 && term > 0) TIMES(z, powers[term])",
    "            if (thread < TILE / 8) PLACE((step / apart * count + term) * apart + step % apart) = z;",
    "        }",
    "    }",
    "    BARRIER;",
    "    UNROLLED for (int step = 0; step < TILE / THREADS; step++) {",
    "        const int at = step * THREADS + thread, term = IS_UNIT ? at % RADIX : at / width;",
    "        const int own = IS_UNIT ? at / RADIX : thread % width;",
    "        const i64 column = first + own, group = column / stride;",
    "        pair z = PLACE(own * RADIX + term), w;",
    "        if (!IS_LAST) {",
    "            TURN(w, CAST(real, CAST(int, group & (rest - 1)) * term) * (1 / CAST(real, rest * RADIX)))",
    "            TIMES(z, w)",
    "        }",
    "        SWAPPED(z)",
    "        if (column < columns) AT(pair, to, (group * RADIX + term) * stride + column % stride) = z;",
    "    }",
    "END",
    NULL,
};
// clang-format on

static int tile_bits(const target *traits, wf_dtype real)
{
    const int fitting = TILE_BYTES / (2 * (int)wf_dtype_size(real));
    const int shared = PER_THREAD * traits->block_size;
    return __builtin_ctz((unsigned)(fitting < shared ? fitting : shared));
}

bool gpu_fft_fits(const device *owner, wf_dtype dtype, int64_t length)
{
    const target *traits = device_target(owner);
    return traits && target_is_gpu(traits) && length >= SHORTEST && length <= INT32_MAX &&
           (length & (length - 1)) == 0 && traits->block_size >= 32 &&
           traits->block_size <= 1 << tile_bits(traits, dtype);
}

/* Unless it takes a whole row, a pass leaves room for neighbouring columns, to read them together.
 */
int gpu_fft_passes(const device *owner, const gpu_fft_job *job)
{
    const int bits = __builtin_ctzll((uint64_t)job->length),
              room = tile_bits(device_target(owner), job->dtype);
    return job->inner == 1 && bits <= room ? 1 : 1 + (bits - 1) / (room - NEIGHBOUR_BITS);
}

typedef struct pass {
    void *input, *output;
    int bits;
    int64_t rest, stride;
} pass;

/* GLSL's sine is not accurate, so TURN sums Taylor's series within an eighth of a turn. */
static void define_for_glsl(bool is_double, size_t alignment, text *out)
{
    const char *suffix = is_double ? "lf" : "f";
    text_print(
        out,
        "struct pair { real x, y; };\n"
        "layout(buffer_reference, buffer_reference_align = %zu) buffer pair_pointer "
        "{ pair value; };\n"
        "pair turn(real fraction)\n"
        "{\n"
        "    const int quarters = int(4 * fraction + 0.5);\n"
        "    const real angle = (4 * fraction - quarters) * 1.5707963267948966192%s;\n"
        "    real c = 1, s = 1;\n"
        "    UNROLLED for (int n = %d; n > 0; n -= 2) {\n"
        "        c = 1 - c * (angle * angle) * (1 / real(n * (n - 1)));\n"
        "        s = 1 - s * (angle * angle) * (1 / real(n * (n + 1)));\n"
        "    }\n"
        "    const pair w = quarters %% 2 == 0 ? pair(c, -s * angle) : pair(-s * angle, -c);\n"
        "    return (quarters & 2) == 0 ? w : pair(-w.x, -w.y);\n"
        "}\n"
        "#define TURN(w, fraction) w = turn(fraction);\n"
        "#define ROOT_HALF 0.7071067811865475244%s\n",
        alignment, suffix, is_double ? 16 : 10, suffix);
}

static void define_for_c(const target *traits, bool is_double, size_t alignment, text *out)
{
    const char *suffix = is_double ? "" : "f";
    const char *function_suffix = traits->language == LANGUAGE_CUDA ? suffix : "";
    text_print(out,
               "typedef struct __attribute__((aligned(%zu))) { real x, y; } pair;\n"
               "#define TURN(w, fraction) "
               "{ const real a = -2 * (fraction); w.x = cospi%s(a); w.y = sinpi%s(a); }\n"
               "#define ROOT_HALF 0.7071067811865475244%s\n",
               alignment, function_suffix, function_suffix, suffix);
}

/* Borrowed memory may be aligned only as a real number is, so then the parts move one by one. */
static void define(const target *traits, wf_dtype dtype, const pass *job, text *out)
{
    const bool is_aligned =
        traits->language == LANGUAGE_OPENCL ||
        ((uintptr_t)job->input | (uintptr_t)job->output) % (2 * wf_dtype_size(dtype)) == 0;
    const size_t alignment = (is_aligned ? 2 : 1) * wf_dtype_size(dtype);
    if (traits->language == LANGUAGE_GLSL)
        define_for_glsl(dtype == WF_F64, alignment, out);
    else
        define_for_c(traits, dtype == WF_F64, alignment, out);
    text_print(out,
               "#define TILE %d\n#define BITS %d\n#define RADIX (1 << BITS)\n"
               "#define IS_UNIT %s\n#define IS_LAST %s\n#define IS_ROW (IS_UNIT && IS_LAST)\n",
               1 << tile_bits(traits, dtype), job->bits, job->stride == 1 ? "true" : "false",
               job->rest == 1 ? "true" : "false");
}

static wf_status enqueue(device *owner, const gpu_fft_job *job, const pass *next)
{
    static const char *const buffers[] = {"from", "to", NULL};
    static const char *const numbers[] = {"columns", "rest", "given_stride", "is_backward", NULL};
    const written_type types[] = {{"real", job->dtype}, {0}};
    text written = {0};
    char *definitions;
    define(device_target(owner), job->dtype, next, &written);
    TRY(text_finish(&written, &definitions));
    compiled_kernel *compiled;
    wf_status status = written_kernel_acquire(
        owner, &(written_kernel){types, buffers, numbers, definitions, source}, &compiled);
    free(definitions);
    TRY(status);
    const int64_t columns = job->outer * next->rest * next->stride;
    const uint64_t words[] = {(uintptr_t)next->input, (uintptr_t)next->output, (uint64_t)columns,
                              (uint64_t)next->rest,   (uint64_t)next->stride,  job->is_backward};
    const int width_bits = tile_bits(device_target(owner), job->dtype) - next->bits;
    status = compiled_kernel_enqueue(compiled, words, ((columns - 1) >> width_bits) + 1);
    compiled_kernel_release(compiled);
    return status;
}

wf_status gpu_fft(device *owner, const gpu_fft_job *job)
{
    pass next = {.output = job->input, .rest = job->length, .stride = job->inner};
    for (int left = gpu_fft_passes(owner, job); left > 0; left--) {
        next.stride <<= next.bits;
        next.bits = __builtin_ctzll((uint64_t)next.rest) / left;
        next.rest >>= next.bits;
        next.input = next.output;
        next.output = left % 2 ? job->output : job->workspace;
        TRY(enqueue(owner, job, &next));
    }
    return WF_OK;
}
