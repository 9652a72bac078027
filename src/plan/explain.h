#ifndef WEFT_SRC_PLAN_EXPLAIN_H
#define WEFT_SRC_PLAN_EXPLAIN_H

#include "src/plan/plan.h"
#include "support/text.h"

/* A plan in words: its kernels, what each reads and writes, and why each result is stored. */
wf_status explain_plan(const trace *captured, const plan *chosen, text *out);

#endif
