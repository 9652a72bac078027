/* The constants of Philox 4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers:
 * as easy as 1, 2, 3". Words 0 and 1 of a counter, key or result are its low 64 bits. */
#ifndef WEFT_CODEGEN_PHILOX_H
#define WEFT_CODEGEN_PHILOX_H

#include <stdint.h>

enum { PHILOX_ROUNDS = 10 };

static const uint32_t philox_multipliers[2] = {0xD2511F53, 0xCD9E8D57};
static const uint32_t philox_key_steps[2] = {0x9E3779B9, 0xBB67AE85};

/* Which operand holds the counter's low half, its high half, and the key. */
static const int philox_operands[3] = {0, 2, 1};

#endif
