/* A merge sort. Each block first sorts one tile in shared memory. Each later pass merges pairs of
 * sorted runs: one kernel finds how many keys of the first run come before each tile of the output,
 * and another merges each tile's keys. Ties go to the first run, so the sort is stable.
 *
 * A row is padded with the highest key, to whole tiles or to a length that divides a tile. The
 * workspace has two sides of keys and positions, between which the passes alternate, and then the
 * splits. */
#include "jit/sort.h"

#include "jit/gpu/written.h"

#include <stdio.h>

typedef enum sort_step { SORT_TILES, FIND_SPLITS, MERGE, STEP_COUNT } sort_step;

/* SPLIT finds how many of the first `wanted` merged keys come from the first run. The runs begin at
 * the positions `first` and `second` of KEY. */
// clang-format off
static const char *const source[] = {
    "#define TILE (THREADS * ITEMS)",
    "#define EACH(item) UNROLLED for (int item = 0; item < ITEMS; item++)",
    "#define FOLD(bits) ((bits) ^ (-((bits) >> (KEY_BITS - 1)) & CAST(key, magnitude)))",
    "#define KEYS(side, at) AT(key, work + (side) * side_bytes, at)",
    "#define PLACES(side, at) AT(place, work + (side) * side_bytes + tiles * TILE * (KEY_BITS / 8), at)",
    "#define SPLITS(at) AT(i64, work + 2 * side_bytes, at)",
    "#define STORED(at) KEYS(side, at)",
    "#define HELD(at) keys[at]",
    "#define SPLIT(type, low, KEY, first, first_count, second, second_count, wanted) \\",
    "    type low = wanted > second_count ? wanted - second_count : 0; \\",
    "    for (type high = wanted < first_count ? wanted : first_count; low < high;) { \\",
    "        const type middle = (low + high) >> 1; \\",
    "        if (KEY(first + middle) <= KEY(second + wanted - 1 - middle)) low = middle + 1; \\",
    "        else high = middle; \\",
    "    }",
    "DECLARATIONS",
    "#if STEP != FIND_SPLITS",
    "    SHARED key keys[TILE + 1];",
    "    SHARED place places[POSITIONS ? TILE : 1];",
    "#endif",
    "BODY",
    "    const int thread = THREAD;",
    "    const i64 tile = STEP == FIND_SPLITS ? CAST(i64, BLOCK) * THREADS + thread : CAST(i64, BLOCK);",
    "    const i64 row = rows == 1 ? 0 : tile * TILE / padded, column = tile * TILE - row * padded;",
    "#if STEP != SORT_TILES",
    "    const i64 done = (column / TILE & 2 * run / TILE - 1) * TILE;",
    "    const i64 pair = tile * TILE - done, left = padded - column + done;",
    "    const i64 first_run = left < run ? left : run;",
    "    const i64 second_run = left - first_run < run ? left - first_run : run;",
    "#endif",
    "#if STEP == FIND_SPLITS",
    "    if (tile >= tiles) return;",
    "    SPLIT(i64, split, STORED, pair, first_run, pair + first_run, second_run, done)",
    "    SPLITS(tile) = split;",
    "#else",
    "    key own[ITEMS];",
    "    place own_places[ITEMS];",
    "    const int span = padded < TILE ? CAST(int, padded) : TILE, mine = thread * ITEMS;",
    "#if STEP == SORT_TILES",
    "    EACH(item) {",
    "        const int slot = item * THREADS + thread, lap = span == TILE ? 0 : slot / span;",
    "        const i64 down = row + lap, along = column + slot - lap * span;",
    "        key made = ~CAST(key, 0);",
    "        if (down < rows && along < length) {",
    "            key bits = AT(key, source, down * length + along);",
    "            const key size = bits & CAST(key, magnitude);",
    "            bits = (POSITIONS && magnitude != 0 && size == 0 ? CAST(key, 0) : bits) ^ CAST(key, flip);",
    "            if (!POSITIONS || size <= CAST(key, infinity)) made = FOLD(bits) + CAST(key, bias);",
    "        }",
    "        keys[slot] = made;",
    "    }",
    "    BARRIER;",
    "    EACH(item) {",
    "        own[item] = keys[mine + item];",
    "        own_places[item] = CAST(place, column) + mine % span + item;",
    "    }",
    "    EACH(turn) EACH(item) {",
    "        if (item % 2 == turn % 2 && item + 1 < ITEMS) {",
    "            const key low = own[item], high = own[item + 1];",
    "            const place low_place = own_places[item], high_place = own_places[item + 1];",
    "            own[item] = min(low, high), own_places[item] = high < low ? high_place : low_place;",
    "            own[item + 1] = max(low, high), own_places[item + 1] = high < low ? low_place : high_place;",
    "        }",
    "    }",
    "    for (int group = 1;; group *= 2) {",
    "        BARRIER;",
    "        EACH(item) {",
    "            keys[mine + item] = own[item];",
    "            if (POSITIONS) places[mine + item] = own_places[item];",
    "        }",
    "        BARRIER;",
    "        if (group * ITEMS >= span) break;",
    "        const int start = (thread & -2 * group) * ITEMS;",
    "        const int first_count = group * ITEMS, second_count = first_count;",
    "#else",
    "    const i64 split = SPLITS(tile);",
    "    const i64 next_split = done + TILE < first_run + second_run ? SPLITS(tile + 1) : first_run;",
    "    const int start = 0, first_count = CAST(int, next_split - split), second_count = TILE - first_count;",
    "    const i64 first_from = pair + split, second_from = pair + first_run + done - split - first_count;",
    "    EACH(item) {",
    "        const int slot = item * THREADS + thread;",
    "        const i64 from = (slot < first_count ? first_from : second_from) + slot;",
    "        own[item] = KEYS(side, from);",
    "        if (POSITIONS) own_places[item] = PLACES(side, from);",
    "    }",
    "    EACH(item) {",
    "        keys[item * THREADS + thread] = own[item];",
    "        if (POSITIONS) places[item * THREADS + thread] = own_places[item];",
    "    }",
    "    BARRIER;",
    "    {",
    "#endif",
    "        const int border = start + first_count, end = border + second_count, before = mine - start;",
    "        SPLIT(int, taken, HELD, start, first_count, border, second_count, before)",
    "        int first = start + taken, second = border + before - taken;",
    "        key first_key = keys[first], second_key = keys[second];",
    "        EACH(item) {",
    "            const bool is_first = second >= end || (first < border && first_key <= second_key);",
    "            const int from = is_first ? first++ : second++;",
    "            own[item] = is_first ? first_key : second_key;",
    "            if (POSITIONS) own_places[item] = places[from];",
    "            const key following = keys[from + 1];",
    "            first_key = is_first ? following : first_key;",
    "            second_key = is_first ? second_key : following;",
    "        }",
    "    }",
    "#if STEP == MERGE",
    "    BARRIER;",
    "    EACH(item) {",
    "        keys[mine + item] = own[item];",
    "        if (POSITIONS) places[mine + item] = own_places[item];",
    "    }",
    "    BARRIER;",
    "#endif",
    "    if ((STEP == MERGE ? 2 * run : TILE) < padded) {",
    "        EACH(item) {",
    "            const int slot = item * THREADS + thread;",
    "            KEYS(1 - side, tile * TILE + slot) = keys[slot];",
    "            if (POSITIONS) PLACES(1 - side, tile * TILE + slot) = places[slot];",
    "        }",
    "        return;",
    "    }",
    "    EACH(item) {",
    "        const int slot = item * THREADS + thread, lap = STEP == MERGE ? 0 : slot / span;",
    "        const i64 down = row + lap, along = column + slot - lap * span;",
    "        const key bits = keys[slot] - CAST(key, bias);",
    "        if (down < rows && along < length)",
    "            AT(result_type, result, down * length + along) =",
    "                POSITIONS ? CAST(result_type, places[slot]) : CAST(result_type, FOLD(bits) ^ CAST(key, flip));",
    "    }",
    "#endif",
    "END",
    NULL,
};
// clang-format on

typedef struct layout {
    int64_t threads, items, tile; /* items for each thread, and for each block */
    int64_t padded, tiles, side_bytes;
    int place_bytes;
} layout;

static layout lay_out(const device *owner, const sort_job *job)
{
    /* An odd count keeps threads in different banks. A tile must fit in CUDA's 48 KB of shared
     * memory, or the 32 of OpenCL and Vulkan. */
    const int narrow_items = device_target(owner)->language == LANGUAGE_CUDA ? 33 : 17;
    layout made = {.threads = device_target(owner)->block_size,
                   .items = job->key_bytes == 4 && !job->gives_positions ? narrow_items : 7,
                   .place_bytes = job->length > INT32_MAX ? 8 : 4};
    made.tile = made.threads * made.items;
    made.padded = (job->length + made.tile - 1) / made.tile * made.tile;
    while (made.padded <= made.tile && made.padded > made.items && made.padded / 2 >= job->length)
        made.padded /= 2;
    made.tiles = (job->rows * made.padded + made.tile - 1) / made.tile;
    const int64_t item_bytes = job->key_bytes + (job->gives_positions ? made.place_bytes : 0);
    made.side_bytes = (made.tiles * made.tile * item_bytes + 7) / 8 * 8;
    return made;
}

size_t gpu_sort_workspace(const device *owner, const sort_job *job)
{
    const layout plan = lay_out(owner, job);
    return plan.padded > plan.tile ? (size_t)(2 * plan.side_bytes + 8 * plan.tiles) : 0;
}

static wf_status acquire(device *owner, const sort_job *job, const layout *plan, sort_step step,
                         compiled_kernel **acquired)
{
    static const char *const buffers[] = {"source", "result", "work", NULL};
    static const char *const numbers[] = {"rows",       "length", "padded",    "tiles",
                                          "side_bytes", "flip",   "magnitude", "bias",
                                          "infinity",   "run",    "side",      NULL};
    const wf_dtype key = dtype_unsigned_of(job->key_bytes);
    const written_type types[] = {{"key", key},
                                  {"place", dtype_unsigned_of(plan->place_bytes)},
                                  {"result_type", job->gives_positions ? WF_I64 : key},
                                  {0}};
    char definitions[320];
    snprintf(definitions, sizeof definitions,
             "#define SORT_TILES %d\n#define FIND_SPLITS %d\n#define MERGE %d\n#define STEP %d\n"
             "#define ITEMS %d\n#define POSITIONS %s\n#define KEY_BITS %d\n",
             SORT_TILES, FIND_SPLITS, MERGE, step, (int)plan->items,
             job->gives_positions ? "true" : "false", 8 * job->key_bytes);
    return written_kernel_acquire(
        owner, &(written_kernel){types, buffers, numbers, definitions, source}, acquired);
}

/* The step reads runs of length `run` from one side, and writes to the other. */
static wf_status enqueue(compiled_kernel *step, int64_t blocks, const sort_job *job,
                         const layout *plan, int64_t run, int side)
{
    const uint64_t words[] = {(uintptr_t)job->source,
                              (uintptr_t)job->result,
                              (uintptr_t)job->workspace,
                              (uint64_t)job->rows,
                              (uint64_t)job->length,
                              (uint64_t)plan->padded,
                              (uint64_t)plan->tiles,
                              (uint64_t)plan->side_bytes,
                              job->coding.flip,
                              job->coding.magnitude,
                              job->coding.bias,
                              job->coding.infinity,
                              (uint64_t)run,
                              (uint64_t)side};
    return compiled_kernel_enqueue(step, words, blocks);
}

static wf_status run_steps(device *owner, const sort_job *job, compiled_kernel **steps)
{
    const layout plan = lay_out(owner, job);
    for (sort_step step = 0; step < (plan.padded > plan.tile ? STEP_COUNT : FIND_SPLITS); step++)
        TRY(acquire(owner, job, &plan, step, &steps[step]));
    TRY(enqueue(steps[SORT_TILES], plan.tiles, job, &plan, 0, 1));
    int side = 0;
    for (int64_t run = plan.tile; run < plan.padded; run *= 2, side = 1 - side) {
        TRY(enqueue(steps[FIND_SPLITS], (plan.tiles + plan.threads - 1) / plan.threads, job, &plan,
                    run, side));
        TRY(enqueue(steps[MERGE], plan.tiles, job, &plan, run, side));
    }
    return WF_OK;
}

wf_status gpu_sort(device *owner, const sort_job *job)
{
    compiled_kernel *steps[STEP_COUNT] = {NULL};
    const wf_status status = run_steps(owner, job, steps);
    for (int step = 0; step < STEP_COUNT; step++)
        compiled_kernel_release(steps[step]);
    return status;
}
