/* The terms and the starts of the segments make one list, which is cut into equal tiles, so that
 * neither long segments nor empty ones unbalance the work. The first kernel finds the first segment
 * that starts in each tile. The second sums each segment's terms within a tile; those before the
 * first start are the tile's head. The third adds the heads to the segments that they continue.
 *
 * The workspace holds the first segments, and then the heads. Every index is clipped, so offsets
 * that fall give wrong sums but touch no other memory. */
#include "jit/segments.h"

#include "codegen/dtype.h"
#include "jit/gpu/written.h"

#include <stdio.h>

typedef enum segments_step { FIND_FIRSTS, SUM_TILES, ADD_HEADS, STEP_COUNT } segments_step;

enum { ITEMS = 7 }; /* for each thread; an odd count keeps threads in different banks */

// clang-format off
static const char *const source[] = {
    "#define LANES (THREADS / ACROSS)",
    "#define TILE (LANES * ITEMS)",
    "#define EACH(item) UNROLLED for (int item = 0; item < ITEMS; item++)",
    "#define CLIP(number, highest) ((number) < 0 ? 0 : (number) > (highest) ? (highest) : (number))",
    "#define OFFSET(segment) CLIP(WIDEN(AT(position, offsets, segment)), terms)",
    "#define FIRSTS(at) AT(i64, work, at)",
    "#define HEADS(at) AT(element, work + 8 * (tiles + 1), at)",
    "DECLARATIONS",
    "#if STEP == SUM_TILES",
    "    SHARED element held[TILE][ACROSS], runs[LANES][ACROSS];",
    "#endif",
    "BODY",
    "    const i64 columns = IS_LINE ? 1 : width, number = CAST(i64, BLOCK) * THREADS + THREAD;",
    "#if STEP == FIND_FIRSTS",
    "    if (number > tiles) return;",
    "    i64 low = 0;",
    "    for (i64 high = segments + 1; low < high;) {",
    "        const i64 middle = (low + high) >> 1;",
    "        if (OFFSET(middle) + middle < number * TILE) low = middle + 1;",
    "        else high = middle;",
    "    }",
    "    FIRSTS(number) = low;",
    "#elif STEP == SUM_TILES",
    "    const int own = THREAD % ACROSS, lane = THREAD / ACROSS;",
    "    const i64 strips = (columns + ACROSS - 1) / ACROSS, tile = BLOCK / strips;",
    "    const i64 column = BLOCK % strips * ACROSS + own;",
    "    const i64 first = FIRSTS(tile), next = FIRSTS(tile + 1), origin = tile * TILE - first;",
    "    const int count = CAST(int, CLIP(min(TILE - (next - first), terms - origin), TILE));",
    "    element loaded[ITEMS], sum = 0;",
    "    EACH(item) {",
    "        const i64 at = CLIP(origin + min(item * LANES + lane, count - 1), terms - 1);",
    "        const i64 index = IS_WEIGHTED ? WIDEN(AT(position, indices, at)) : at;",
    "        const i64 row = index + (index < 0 ? rows : 0);",
    "        loaded[item] = AT(element, values, CLIP(row, rows - 1) * columns + min(column, columns - 1));",
    "        if (IS_WEIGHTED) loaded[item] *= AT(element, weights, at);",
    "    }",
    "    EACH(item) held[item * LANES + lane][own] = loaded[item];",
    "    BARRIER;",
    "    EACH(item) sum += held[lane * ITEMS + item][own];",
    "    runs[lane][own] = sum;",
    "    BARRIER;",
    "    for (i64 segment = first - 1 + lane; segment < min(next, segments); segment += LANES) {",
    "        if (segment < 0 || column >= columns) continue;",
    "        int at = CAST(int, CLIP(OFFSET(segment) - origin, count));",
    "        const int end = CAST(int, CLIP(OFFSET(segment + 1) - origin, count));",
    "        for (sum = 0; at < end;) {",
    "            const bool is_run = at % ITEMS == 0 && at + ITEMS <= end;",
    "            sum += is_run ? runs[at / ITEMS][own] : held[at][own];",
    "            at += is_run ? ITEMS : 1;",
    "        }",
    "        if (segment < first) HEADS(tile * columns + column) = sum;",
    "        else AT(element, result, segment * columns + column) = sum;",
    "    }",
    "#else",
    "    const i64 tile = number / columns, column = number - tile * columns;",
    "    if (tile >= tiles) return;",
    "    const i64 next = FIRSTS(tile + 1);",
    "    if (next == FIRSTS(tile) || next > segments) return;",
    "    const i64 last = (OFFSET(next) + next) / TILE;",
    "    element sum = 0;",
    "    PARTLY_UNROLLED for (i64 later = tile + 1; later <= last; later++)",
    "        sum += HEADS(later * columns + column);",
    "    AT(element, result, (next - 1) * columns + column) += sum;",
    "#endif",
    "END",
    NULL,
};
// clang-format on

/* How many columns a block takes. */
static int count_across(const device *owner, const segments_job *job)
{
    const int wanted = job->columns == 1 ? 1 : job->columns <= 16 ? 4 : 32;
    return wanted <= device_target(owner)->block_size ? wanted : device_target(owner)->block_size;
}

static int64_t count_tiles(const device *owner, const segments_job *job)
{
    const int64_t lanes = device_target(owner)->block_size / count_across(owner, job);
    return 1 + (job->terms + job->segments) / (lanes * ITEMS);
}

size_t gpu_segments_workspace(const device *owner, const segments_job *job)
{
    const int64_t tiles = count_tiles(owner, job);
    return (size_t)(8 * (tiles + 1) + tiles * job->columns * dtype_bytes(job->dtype));
}

static wf_status run_step(device *owner, const segments_job *job, segments_step step)
{
    const int across = count_across(owner, job);
    static const char *const buffers[] = {"values", "offsets", "weights", "indices",
                                          "result", "work",    NULL};
    static const char *const numbers[] = {"rows", "terms", "width", "segments", "tiles", NULL};
    const written_type types[] = {{"element", dtype_is_float(job->dtype) ? job->dtype : WF_U64},
                                  {"position", job->index_type},
                                  {0}};
    char definitions[320];
    snprintf(definitions, sizeof definitions,
             "#define FIND_FIRSTS %d\n#define SUM_TILES %d\n#define STEP %d\n#define ITEMS %d\n"
             "#define ACROSS %d\n#define IS_LINE %s\n#define IS_WEIGHTED %s\n",
             FIND_FIRSTS, SUM_TILES, step, ITEMS, across, job->columns == 1 ? "true" : "false",
             job->is_weighted ? "true" : "false");
    compiled_kernel *compiled;
    TRY(written_kernel_acquire(
        owner, &(written_kernel){types, buffers, numbers, definitions, source}, &compiled));
    const int64_t tiles = count_tiles(owner, job), threads = device_target(owner)->block_size;
    const int64_t blocks[] = {[FIND_FIRSTS] = 1 + tiles / threads,
                              [SUM_TILES] = tiles * ((job->columns + across - 1) / across),
                              [ADD_HEADS] = 1 + tiles * job->columns / threads};
    const uint64_t words[] = {
        (uintptr_t)job->values,  (uintptr_t)job->offsets, (uintptr_t)job->weights,
        (uintptr_t)job->indices, (uintptr_t)job->result,  (uintptr_t)job->workspace,
        (uint64_t)job->rows,     (uint64_t)job->terms,    (uint64_t)job->columns,
        (uint64_t)job->segments, (uint64_t)tiles};
    const wf_status status = compiled_kernel_enqueue(compiled, words, blocks[step]);
    compiled_kernel_release(compiled);
    return status;
}

wf_status gpu_sum_segments(device *owner, const segments_job *job)
{
    for (segments_step step = 0; step < STEP_COUNT; step++)
        TRY(run_step(owner, job, step));
    return WF_OK;
}
