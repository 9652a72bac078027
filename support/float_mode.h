/* The caller's floating-point mode must neither reach Weft's arithmetic nor be changed by it. */
#ifndef WEFT_SUPPORT_FLOAT_MODE_H
#define WEFT_SUPPORT_FLOAT_MODE_H

/* float_mode_enter rounds to nearest, keeps subnormals and masks every trap. It returns what
 * float_mode_leave needs to put the mode back. */

#ifdef __x86_64__
/* The C library's calls save the whole x87 unit, which costs more than a small kernel. Only its
 * control word matters: printf and strtod take their rounding from it. */
typedef struct float_mode {
    unsigned sse;
    unsigned short x87;
} float_mode;

enum { STRICT_SSE = 0x1F80, SSE_RAISED_FLAGS = 0x3F, STRICT_X87 = 0x037F };

static inline void float_mode_leave(float_mode saved)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(saved.sse) : "memory");
    /* A flag that was raised while its trap was masked would spring it. */
    if (saved.x87 != STRICT_X87)
        __asm__ volatile("fnclex; fldcw %0" : : "m"(saved.x87) : "memory");
}

static inline float_mode float_mode_enter(void)
{
    static const float_mode strict = {STRICT_SSE, STRICT_X87};
    float_mode saved;
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(saved.sse), "=m"(saved.x87) : : "memory");
    if ((saved.sse & ~(unsigned)SSE_RAISED_FLAGS) != STRICT_SSE)
        __asm__ volatile("ldmxcsr %0" : : "m"(strict.sse) : "memory");
    if (saved.x87 != STRICT_X87)
        __asm__ volatile("fldcw %0" : : "m"(strict.x87) : "memory");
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
