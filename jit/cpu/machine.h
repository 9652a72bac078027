/* This machine's CPU, as far as it can be known without LLVM. */
#ifndef WEFT_JIT_CPU_MACHINE_H
#define WEFT_JIT_CPU_MACHINE_H

#include "codegen/target.h"

#include <stddef.h>
#include <weft/types.h>

/* Within WEFT_CPU_FEATURES. */
target machine_target(void);

/* Fails if WEFT_CPU_FEATURES holds something unknown. */
wf_status machine_check_settings(void);

/* LLVM's name for a baseline CPU that has just what `device` uses; NULL to use all of this one. */
const char *machine_baseline(const target *device);

void machine_model(char *model, size_t size);

#endif
