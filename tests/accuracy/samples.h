/* Seeded arguments that cover a float type's whole range, and crowd where functions are hard. */
#ifndef WEFT_TESTS_ACCURACY_SAMPLES_H
#define WEFT_TESTS_ACCURACY_SAMPLES_H

#include <weft/types.h>

enum { MOST_OPERANDS = 3, SAMPLE_COUNT = 5000 };

typedef struct samples {
    double operands[MOST_OPERANDS][SAMPLE_COUNT];
} samples;

/* Each is a value of `type`. Batch 0 begins with every pair of the special values. */
void samples_draw(samples *batch, wf_dtype type, uint64_t number);

/* Only the special values, in no order, so that each pair meets rare ones in the lanes beside it.
 */
void samples_mix_specials(samples *batch, wf_dtype type);

#endif
