/* WEFT_DUMP=stderr or WEFT_DUMP=FOLDER: each kernel's source, as it is first needed. */
#ifndef WEFT_JIT_DUMP_H
#define WEFT_JIT_DUMP_H

#include "codegen/target.h"

bool dump_is_wanted(void);

/* A dump that cannot be written is reported on standard error, and fails nothing. */
void dump_source(uint64_t hash, language dialect, const char *source);

#endif
