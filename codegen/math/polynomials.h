/* Written by fit.py. The constant term comes first. */
#ifndef WEFT_CODEGEN_MATH_POLYNOMIALS_H
#define WEFT_CODEGEN_MATH_POLYNOMIALS_H

/* (exp(r) - 1 - r) / r^2, for |r| <= ln(2) / 2 */
static const double exp_terms[] = {0x1.fffffep-2, 0x1.5554b4p-3, 0x1.5556f2p-5, 0x1.122542p-7,
                                   0x1.6b9c54p-10};

/* (log(1 + f) - f) / f^2, for |f| <= 1/3 */
static const double log_terms[] = {-0x1.ffffd6p-2, 0x1.5554fcp-2, -0x1.001450p-2, 0x1.99d3a8p-3,
                                   -0x1.503884p-3, 0x1.1ea94cp-3, -0x1.3b0e5cp-3, 0x1.1f243cp-3};

/* (sin(r) / r - 1) / z, where z = r^2 and |r| <= 1.6 */
static const double sin_terms[] = {-0x1.55554ap-3, 0x1.110e86p-7, -0x1.9f612cp-13, 0x1.5ce4fap-19};

/* log2((1 + s) / (1 - s)) / s, in s^2, for |s| <= 1/5 */
static const double wide_log2_terms[] = {0x1.71547652d8294p+1, 0x1.ec709b5761788p-1,
                                         0x1.2778a5e8bddc5p-1, 0x1.a5134250bcadbp-2,
                                         0x1.64c11dd598964p-2};

/* (2^r - 1) / r, for |r| <= 1/2 */
static const double wide_exp2_terms[] = {0x1.62e430af273fbp-1,  0x1.ebfbdc3c3140dp-3,
                                         0x1.c6aee88e6bbbbp-5,  0x1.3b2d4cf131e62p-7,
                                         0x1.5f3e530125b01p-10, 0x1.41fbbc687a0e9p-13};

#endif
