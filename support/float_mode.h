/* The caller's floating-point mode must neither reach Weft's arithmetic nor be changed by it. */
#ifndef WEFT_SUPPORT_FLOAT_MODE_H
#define WEFT_SUPPORT_FLOAT_MODE_H

/* float_mode_enter rounds to nearest, keeps subnormals and masks every trap. It returns what
 * float_mode_leave needs to put the mode back. */

#ifdef __x86_64__
/* The C library's calls also save the x87 unit, which costs more than a small kernel. */
typedef unsigned float_mode;

static inline void float_mode_leave(float_mode saved)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(saved) : "memory");
}

static inline float_mode float_mode_enter(void)
{
    const float_mode strict = 0x1F80, raised_flags = 0x3F;
    float_mode saved;
    __asm__ volatile("stmxcsr %0" : "=m"(saved) : : "memory");
    if ((saved & ~raised_flags) != strict)
        float_mode_leave(strict);
    return saved;
}
#else
#include <fenv.h>

typedef fenv_t float_mode;

static inline void float_mode_leave(float_mode saved)
{
    fesetenv(&saved);
}

static inline float_mode float_mode_enter(void)
{
    float_mode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}
#endif

#endif
