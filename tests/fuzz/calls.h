/* Turns bytes into calls of the C interface, with arguments that are mostly sound and now and then
 * extreme, and handles that may have ended. */
#ifndef WEFT_TESTS_FUZZ_CALLS_H
#define WEFT_TESTS_FUZZ_CALLS_H

#include <weft/weft.h>

enum { SLOTS = 8 };

typedef struct slot {
    wf_array array;
    bool exact; /* every device must give the same values */
} slot;

typedef struct script {
    const uint8_t *next, *end;
    wf_context *context;
    slot slots[SLOTS];
    size_t newest;
    bool exact; /* of the call that is being built */
} script;

/* Fills the slots with arrays that broadcast together, so that most early calls succeed. */
void script_begin(script *self);

/* The next byte, below `choices`; 0 when there are no more. */
unsigned script_choose(script *self, unsigned choices);
slot *script_slot(script *self);

/* Makes one call that gives an array. */
slot script_build(script *self);

#endif
