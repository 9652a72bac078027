/* A long trace runs as a row of segments, each a short trace with a plan of its own. Where it is
 * cut depends on the graph alone. Values pass between segments as roots of one and buffers of the
 * next. Those that the caller can still reach are scratch: their nodes stay lazy, and they are
 * freed after their last use. */
#ifndef WEFT_SRC_RUNTIME_SEGMENTS_H
#define WEFT_SRC_RUNTIME_SEGMENTS_H

#include "src/graph/trace.h"

typedef struct segment_runner {
    /* Plans from the words alone, and says how far that would raise the memory in use. A shorter
     * segment may then be tried in its place. May be NULL. */
    wf_status (*plan)(const trace *segment, void *user, double *peak_bytes);
    /* Runs or shows the segment that was planned last. Its roots keep their data. */
    wf_status (*run)(trace *segment, void *user);
    void *user;
} segment_runner;

/* A trace that is not long is its own one segment. */
wf_status segments_run(trace *whole, const segment_runner *runner);

#endif
