/* The order in which a long trace is computed, and the places where it is best cut.
 *
 * The order is that in which the program built its values, so no more is alive at any time than if
 * each call had run at once. Only values that may be stored have a time. Views, and values that are
 * too large to store, are computed afresh wherever they are needed. */
#ifndef WEFT_SRC_RUNTIME_TIMELINE_H
#define WEFT_SRC_RUNTIME_TIMELINE_H

#include "src/graph/trace.h"
#include "support/arena.h"

enum { NO_TIME = -1 };

/* Of the cut just before one time, or after the last. */
typedef struct moment {
    int32_t item;     /* that is computed next */
    uint64_t pattern; /* a hash of the operations that come next */
    double live;      /* the bytes of computed values that are needed later */
    double carried; /* the part of those that is soon dead, and that only a cut here would store */
    double bytes;   /* of `item` */
} moment;

typedef struct timeline {
    int32_t count;
    moment *moments;   /* count + 1 of them */
    int32_t *time;     /* for each item of the trace */
    int32_t *last_use; /* for each item, the last time that needs it */
} timeline;

/* The times that a segment may span. */
typedef struct length_range {
    int32_t fewest, most;
} length_range;

#define USUAL_LENGTHS ((length_range){96, 640})

timeline timeline_create(arena *scratch, const trace *whole);

/* Where a segment that begins at `start` should end, at `limit` or before. Repeated steps are cut
 * at the same place in each, so that their segments share a plan and its kernels. */
int32_t timeline_cut(const timeline *line, int32_t start, int32_t limit, length_range lengths);

/* How far memory may rise within a segment: as far as it would if each call ran at once and in
 * place, and by a little more than one array. `*largest` is that array's size. */
double timeline_allowance(const timeline *line, int32_t start, int32_t end, double *largest);

#endif
