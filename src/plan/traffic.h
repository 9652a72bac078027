/* How a scheduled CPU kernel treats arrays that are too large for the caches. */
#ifndef WEFT_SRC_PLAN_TRAFFIC_H
#define WEFT_SRC_PLAN_TRAFFIC_H

#include "src/plan/planner.h"

/* How many elements beyond a load lies the one to prefetch; 0 for none. */
int64_t traffic_lookahead(const group *owner, const entry *array, form_id address);

/* A store's VALUE_STREAMED, and the flags that qualify it. */
uint8_t traffic_store_flags(const group *owner, const group_store *store, const entry *array);

#endif
