#ifndef WEFT_TESTS_SUPPORT_TOY_CALL_H
#define WEFT_TESTS_SUPPORT_TOY_CALL_H

#include "src/graph/call.h"

/* Of one float32 array, along its last axis: the running sums, and the sum of the squares times
 * option 0. The second result lacks that axis. */
extern const call_descriptor toy_call;

#endif
