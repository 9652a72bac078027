/* A run that fits in a cache is sorted by its digits, from the lowest up, or by merging if that is
 * less work. A longer row is first dealt into buckets of about equal size, which are then such
 * runs. Every step keeps equal keys in order.
 *
 * The loops are inlined into four copies, one for each `form`. */
#include "jit/sort.h"

#include "jit/cpu/workers.h"

#include <string.h>

#define INLINED static inline __attribute__((always_inline))

enum {
    DIGIT_BITS = 11,
    MERGES_PER_DIGIT = 2, /* the passes of merging that cost as much as one by a digit */
    BIN_BITS = 16,
    BINS = 1 << BIN_BITS,
    MOST_BUCKETS = 1024,
    SMALLEST_BUCKET = 1 << 13,
    MOST_PARTS = 32,
    SMALLEST_PART = 1 << 17,
    ELEMENTS_PER_TASK = 1 << 14
};

typedef struct form {
    bool is_wide, has_positions;
} form;

typedef struct items {
    void *keys;
    int64_t *positions;
} items;

/* One thread's share of a long row. */
typedef struct part {
    uint64_t lowest, highest;
    int64_t next[MOST_BUCKETS]; /* where its next key in each bucket goes */
    uint32_t counts[BINS];
} part;

/* A bin is a range of keys, and a bucket is a run of bins. */
typedef struct partition {
    uint64_t lowest;
    int shift, bucket_count;
    int64_t starts[MOST_BUCKETS + 1];
    uint16_t bucket_of[BINS];
    part parts[];
} partition;

typedef enum phase { PHASE_ROWS, PHASE_RANGE, PHASE_COUNT, PHASE_DEAL, PHASE_BUCKETS } phase;

typedef struct sorter {
    const sort_job *job;
    items first, second; /* the result is `second`'s keys, or its positions */
    partition *table;
    int64_t part_count, row_start;
    phase doing;
} sorter;

INLINED uint64_t load(form kind, const void *keys, int64_t at)
{
    return kind.is_wide ? ((const uint64_t *)keys)[at] : ((const uint32_t *)keys)[at];
}

INLINED void store(form kind, void *keys, int64_t at, uint64_t key)
{
    if (kind.is_wide)
        ((uint64_t *)keys)[at] = key;
    else
        ((uint32_t *)keys)[at] = (uint32_t)key;
}

INLINED void put(form kind, items into, int64_t at, uint64_t key, int64_t position)
{
    store(kind, into.keys, at, key);
    if (kind.has_positions)
        into.positions[at] = position;
}

INLINED int64_t position_at(form kind, items from, int64_t at)
{
    return kind.has_positions ? from.positions[at] : 0;
}

INLINED void move(form kind, items from, int64_t source, items to, int64_t at)
{
    put(kind, to, at, load(kind, from.keys, source), position_at(kind, from, source));
}

INLINED void exchange(items *first, items *second)
{
    const items kept = *first;
    *first = *second;
    *second = kept;
}

INLINED uint64_t fold_sign(form kind, sort_coding coding, uint64_t bits)
{
    return bits ^ (-(bits >> (kind.is_wide ? 63 : 31)) & coding.magnitude);
}

INLINED uint64_t narrow(form kind, uint64_t bits)
{
    return kind.is_wide ? bits : (uint32_t)bits;
}

INLINED uint64_t encode(form kind, sort_coding coding, uint64_t bits)
{
    if (kind.has_positions && coding.magnitude) {
        if ((bits & coding.magnitude) > coding.infinity)
            return narrow(kind, UINT64_MAX);
        bits = bits & coding.magnitude ? bits : 0;
    }
    return narrow(kind, fold_sign(kind, coding, bits ^ coding.flip) + coding.bias);
}

/* A run's next cache line would otherwise be fetched only when a store has already missed it. */
INLINED void append(form kind, items into, int64_t at, uint64_t key, int64_t position)
{
    put(kind, into, at, key, position);
    __builtin_prefetch(
        (const void *)((uintptr_t)into.keys + (uintptr_t)at * (kind.is_wide ? 8 : 4) + 64), 1);
}

/* Zero takes one bit. */
static int bit_length(uint64_t value)
{
    return 64 - __builtin_clzll(value | 1);
}

/* The two runs differ in length by at most one. So half of the keys can be taken from each end with
 * no test for a run's end, in two chains that do not wait for each other. */
INLINED void merge(form kind, items from, items to, int64_t start, int64_t middle, int64_t end)
{
    int64_t left = start, right = middle, last_left = middle - 1, last_right = end - 1;
    for (end--; start < end; start++, end--) {
        const bool takes_right = load(kind, from.keys, right) < load(kind, from.keys, left);
        const bool takes_left =
            load(kind, from.keys, last_right) < load(kind, from.keys, last_left);
        move(kind, from, takes_right ? right : left, to, start);
        move(kind, from, takes_left ? last_left : last_right, to, end);
        right += takes_right;
        left += !takes_right;
        last_left -= takes_left;
        last_right -= !takes_left;
    }
    if (start == end)
        move(kind, from, left <= last_left ? left : right, to, start);
}

INLINED items sort_by_merging(form kind, items from, items to, int64_t start, int64_t length)
{
    for (int level = bit_length((uint64_t)length - 1); level > 0; level--) {
        for (int64_t run = 0; run < INT64_C(1) << level; run += 2)
            merge(kind, from, to, start + (length * run >> level),
                  start + (length * (run + 1) >> level), start + (length * (run + 2) >> level));
        exchange(&from, &to);
    }
    return from;
}

/* Gives whichever of the two then holds the run. Only the bits in which its keys differ count. */
INLINED items sort_run(form kind, items from, items to, int64_t start, int64_t end)
{
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (int64_t at = start; at < end; at++) {
        const uint64_t key = load(kind, from.keys, at);
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
    }
    if (lowest >= highest)
        return from;
    const int bits = bit_length(highest - lowest), levels = bit_length((uint64_t)(end - start - 1));
    const int most = levels < DIGIT_BITS ? levels : DIGIT_BITS;
    const int passes = (bits + most - 1) / most, width = (bits + passes - 1) / passes;
    if (levels <= passes * MERGES_PER_DIGIT)
        return sort_by_merging(kind, from, to, start, end - start);
    const uint64_t mask = (UINT64_C(1) << width) - 1;
    for (int shift = 0; shift < bits; shift += width) {
        int64_t next[1 << DIGIT_BITS], filled = start;
        memset(next, 0, sizeof *next << width);
        for (int64_t at = start; at < end; at++)
            next[(load(kind, from.keys, at) - lowest) >> shift & mask]++;
        for (uint64_t digit = 0; digit <= mask; digit++) {
            filled += next[digit];
            next[digit] = filled - next[digit];
        }
        for (int64_t at = start; at < end; at++) {
            const uint64_t key = load(kind, from.keys, at);
            append(kind, to, next[(key - lowest) >> shift & mask]++, key,
                   position_at(kind, from, at));
        }
        exchange(&from, &to);
    }
    return from;
}

/* Sorts a run of `first` into the result. */
INLINED void finish_run(form kind, const sorter *self, int64_t start, int64_t end)
{
    const sort_coding coding = self->job->coding;
    const items result = self->second, sorted = sort_run(kind, self->first, result, start, end);
    for (int64_t at = start; at < end; at++) {
        if (kind.has_positions) {
            result.positions[at] = sorted.positions[at];
        } else {
            const uint64_t bits = narrow(kind, load(kind, sorted.keys, at) - coding.bias);
            store(kind, result.keys, at, fold_sign(kind, coding, bits) ^ coding.flip);
        }
    }
}

INLINED void scan_part(form kind, const sorter *self, int64_t which)
{
    const sort_coding coding = self->job->coding;
    const void *source = self->job->source;
    const int64_t length = self->job->length, origin = self->row_start;
    const int64_t start = origin + length * which / self->part_count;
    const int64_t end = origin + length * (which + 1) / self->part_count;
    part *own = &self->table->parts[which];
    if (self->doing == PHASE_RANGE) {
        uint64_t lowest = UINT64_MAX, highest = 0;
        for (int64_t at = start; at < end; at++) {
            const uint64_t key = encode(kind, coding, load(kind, source, at));
            lowest = key < lowest ? key : lowest;
            highest = key > highest ? key : highest;
        }
        own->lowest = lowest;
        own->highest = highest;
        return;
    }
    const uint64_t lowest = self->table->lowest;
    const int shift = self->table->shift;
    if (self->doing == PHASE_COUNT) {
        memset(own->counts, 0, sizeof own->counts);
        for (int64_t at = start; at < end; at++)
            own->counts[(encode(kind, coding, load(kind, source, at)) - lowest) >> shift]++;
        return;
    }
    const uint16_t *bucket_of = self->table->bucket_of;
    const items into = self->first;
    for (int64_t at = start; at < end; at++) {
        const uint64_t key = encode(kind, coding, load(kind, source, at));
        append(kind, into, own->next[bucket_of[(key - lowest) >> shift]]++, key, at - origin);
    }
}

INLINED void run_task(form kind, const sorter *self, int64_t task)
{
    const sort_job job = *self->job;
    int64_t start = task * job.length, end = start + job.length;
    if (self->doing == PHASE_ROWS) {
        for (int64_t at = start; at < end; at++)
            put(kind, self->first, at, encode(kind, job.coding, load(kind, job.source, at)),
                at - start);
    } else if (self->doing == PHASE_BUCKETS) {
        start = self->table->starts[task];
        end = self->table->starts[task + 1];
    } else {
        scan_part(kind, self, task);
        return;
    }
    finish_run(kind, self, start, end);
}

static void run_tasks(const uint64_t *words, int64_t first_task, int64_t end_task)
{
    const sorter *self = (const sorter *)(uintptr_t)words[0];
    const bool is_wide = self->job->key_bytes == 8, has_positions = self->job->gives_positions;
    for (int64_t task = first_task; task < end_task; task++) {
        if (is_wide && has_positions)
            run_task((form){true, true}, self, task);
        else if (is_wide)
            run_task((form){true, false}, self, task);
        else if (has_positions)
            run_task((form){false, true}, self, task);
        else
            run_task((form){false, false}, self, task);
    }
}

static void run_phase(sorter *self, phase doing, int64_t tasks, int64_t threads)
{
    self->doing = doing;
    workers_run(run_tasks, (const uint64_t[]){(uintptr_t)self}, tasks,
                (int)(threads < tasks ? threads : tasks));
}

static void choose_bins(partition *table, int64_t part_count)
{
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (const part *each = table->parts; each < table->parts + part_count; each++) {
        lowest = each->lowest < lowest ? each->lowest : lowest;
        highest = each->highest > highest ? each->highest : highest;
    }
    table->lowest = lowest;
    const int bits = bit_length(highest - lowest);
    table->shift = bits > BIN_BITS ? bits - BIN_BITS : 0;
}

/* A bucket ends once it has more than its share, so there are at most MOST_BUCKETS. */
static void choose_buckets(const sorter *self)
{
    partition *table = self->table;
    const int64_t even = self->job->length / MOST_BUCKETS;
    const int64_t share = even > SMALLEST_BUCKET ? even : SMALLEST_BUCKET;
    int64_t filled = self->row_start;
    table->bucket_count = 0;
    for (int bin = 0; bin < BINS && filled < self->row_start + self->job->length;) {
        const int bucket = table->bucket_count++, first_bin = bin;
        for (int64_t size = 0; bin < BINS && size <= share; bin++) {
            table->bucket_of[bin] = (uint16_t)bucket;
            for (int64_t which = 0; which < self->part_count; which++)
                size += table->parts[which].counts[bin];
        }
        table->starts[bucket] = filled;
        for (part *each = table->parts; each < table->parts + self->part_count; each++) {
            each->next[bucket] = filled;
            for (int counted = first_bin; counted < bin; counted++)
                filled += each->counts[counted];
        }
    }
    table->starts[table->bucket_count] = filled;
}

/* 0 for rows that are sorted whole. A part's counts must fit in 32 bits. */
static int64_t count_parts(const sort_job *job)
{
    const int64_t parts = job->length / SMALLEST_PART;
    return parts < MOST_PARTS ? parts : MOST_PARTS + (job->length >> 31);
}

static size_t partition_bytes(const sort_job *job)
{
    return count_parts(job) ? sizeof(partition) + (size_t)count_parts(job) * sizeof(part) : 0;
}

size_t cpu_sort_workspace(const sort_job *job)
{
    const size_t key = (size_t)job->key_bytes;
    return partition_bytes(job) + (size_t)(job->rows * job->length) *
                                      (job->gives_positions ? 2 * key + sizeof(int64_t) : key);
}

void cpu_sort(device *owner, const sort_job *job)
{
    const int64_t size = job->rows * job->length, worthwhile = 1 + size / ELEMENTS_PER_TASK;
    const int64_t threads = device_threads(owner) < worthwhile ? device_threads(owner) : worthwhile;
    char *spare = (char *)job->workspace + partition_bytes(job);
    sorter self = {.job = job,
                   .first.keys = spare,
                   .second.keys = job->result,
                   .table = job->workspace,
                   .part_count = count_parts(job)};
    if (job->gives_positions) {
        char *keys = spare + size * (int64_t)sizeof(int64_t);
        self.first = (items){keys, (int64_t *)spare};
        self.second = (items){keys + size * job->key_bytes, job->result};
    }
    if (self.part_count == 0) {
        run_phase(&self, PHASE_ROWS, job->rows, threads);
        return;
    }
    for (; self.row_start < size; self.row_start += job->length) {
        run_phase(&self, PHASE_RANGE, self.part_count, threads);
        choose_bins(self.table, self.part_count);
        run_phase(&self, PHASE_COUNT, self.part_count, threads);
        choose_buckets(&self);
        run_phase(&self, PHASE_DEAL, self.part_count, threads);
        run_phase(&self, PHASE_BUCKETS, self.table->bucket_count, threads);
    }
}
