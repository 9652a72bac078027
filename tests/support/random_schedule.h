/* A scheduler that makes every choice at random, among those that are legal. A suite that links it
 * with --wrap=scheduler_for has it in place of the real ones while it is switched on. */
#ifndef WEFT_TESTS_SUPPORT_RANDOM_SCHEDULE_H
#define WEFT_TESTS_SUPPORT_RANDOM_SCHEDULE_H

#include <stdint.h>

/* A seed of 0 switches it off. */
void random_schedule_seed(uint64_t seed);

#endif
