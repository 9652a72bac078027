/* The one collective of a stage, which turns all its partial results into totals. */
#ifndef WEFT_SRC_SPLIT_COLLECTIVE_H
#define WEFT_SRC_SPLIT_COLLECTIVE_H

#include "src/split/schedule.h"
#include "support/text.h"

/* Each replaces the windows' local arrays, and does nothing if no window of the stage combines. */
wf_status collective_run(schedule *plan, int32_t stage);
void collective_explain(schedule *plan, int32_t stage, const char *prefix, text *out);

#endif
