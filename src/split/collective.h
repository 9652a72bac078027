/* The one collective of a superstep, which turns all its partial results into totals. */
#ifndef WEFT_SRC_SPLIT_COLLECTIVE_H
#define WEFT_SRC_SPLIT_COLLECTIVE_H

#include "src/split/rank_plan.h"
#include "support/text.h"

/* Each replaces the regions' local arrays, and does nothing if no region of the superstep combines.
 */
wf_status collective_run(rank_plan *plan, int32_t superstep);
void collective_explain(rank_plan *plan, int32_t superstep, const char *prefix, text *out);

#endif
