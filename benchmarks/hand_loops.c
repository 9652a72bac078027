/* The loops of harness/loop_cases.py as a C programmer would write them, on one thread. Each does
 * the formula's arithmetic in the formula's order. */
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { STEPS = 1000 };

/* After the outputs comes an array like the first, to work in. */
#define LOOP(name)                                                                        \
    __attribute__((visibility("default"))) void name(void **, void **, int64_t, int64_t); \
    void name(void **inputs, void **outputs, int64_t rows, int64_t columns)

static void relax(double *restrict next, const double *restrict p, const double *restrict b,
                  int64_t rows, int64_t columns)
{
    for (int64_t i = 1; i < rows - 1; i++) {
        const int64_t first = i * columns, last = first + columns - 1;
        for (int64_t at = first + 1; at < last; at++)
            next[at] =
                0.25 * (p[at + columns] + p[at - columns] + p[at + 1] + p[at - 1] - 0.001 * b[at]);
        next[first] = next[first + 1];
        next[last] = next[last - 1];
    }
    memcpy(next, next + columns, (size_t)columns * sizeof *next);
    memset(next + (rows - 1) * columns, 0, (size_t)columns * sizeof *next);
}

LOOP(poisson_walls)
{
    for (int step = 0; step < STEPS; step += 2) {
        relax(outputs[1], step == 0 ? inputs[0] : outputs[0], inputs[1], rows, columns);
        relax(outputs[0], outputs[1], inputs[1], rows, columns);
    }
}

static void advance_fields(double *restrict ex, double *restrict ey, double *restrict hz,
                           int64_t rows, int64_t columns)
{
    for (int64_t at = columns; at < rows * columns; at++)
        ey[at] -= 0.5 * (hz[at] - hz[at - columns]);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t at = i * columns + 1; at < (i + 1) * columns; at++)
            ex[at] -= 0.5 * (hz[at] - hz[at - 1]);
    for (int64_t i = 0; i < rows - 1; i++)
        for (int64_t at = i * columns; at < (i + 1) * columns - 1; at++)
            hz[at] -= 0.4 * (ex[at + 1] - ex[at] + ey[at + columns] - ey[at]);
}

LOOP(maxwell_2d)
{
    for (int field = 0; field < 3; field++)
        memcpy(outputs[field], inputs[field], (size_t)(rows * columns) * sizeof(double));
    for (int step = 0; step < STEPS; step++)
        advance_fields(outputs[0], outputs[1], outputs[2], rows, columns);
}

LOOP(mandelbrot)
{
    const float *a = inputs[0], *b = inputs[1];
    int32_t *counts = outputs[0];
    for (int64_t at = 0; at < rows * columns; at++) {
        float x = 0, y = 0;
        int32_t n = 0;
        for (; x * x + y * y < 4 && n < 256; n++) {
            const float next = x * x - y * y + a[at];
            y = 2 * x * y + b[at];
            x = next;
        }
        counts[at] = n;
    }
}

static double normal_below(double x)
{
    return 0.5 * erfc(-x * M_SQRT1_2);
}

LOOP(implied_volatility)
{
    const double *price = inputs[0], *strike = inputs[1], *years = inputs[2];
    double *volatilities = outputs[0];
    for (int64_t at = 0; at < rows * columns; at++) {
        const double root = sqrt(years[at]), moneyness = -log(strike[at]);
        double sigma = 0.5, change = 1;
        for (int n = 0; fabs(change) > 1e-10 && n < 50; n++) {
            const double spread = sigma * root, d = moneyness / spread + 0.5 * spread;
            const double value = normal_below(d) - strike[at] * normal_below(d - spread);
            change = (value - price[at]) / (exp(-0.5 * d * d) * 0.3989422804014327 * root);
            sigma -= change;
        }
        volatilities[at] = sigma;
    }
}

/* Solves `width` systems that lie side by side, each of `length` rows. */
static inline void solve(const double *restrict diagonal, const double *restrict right,
                         double *restrict x, double *restrict c, int64_t length, int64_t width)
{
    for (int64_t at = 0; at < width; at++) {
        c[at] = -1 / diagonal[at];
        x[at] = right[at] / diagonal[at];
    }
    for (int64_t i = 1; i < length; i++) {
        for (int64_t at = i * width; at < (i + 1) * width; at++) {
            const double m = diagonal[at] + c[at - width];
            c[at] = -1 / m;
            x[at] = (right[at] + x[at - width]) / m;
        }
    }
    for (int64_t i = length - 2; i >= 0; i--)
        for (int64_t at = i * width; at < (i + 1) * width; at++)
            x[at] -= c[at] * x[at + width];
}

LOOP(tridiagonal_down)
{
    solve(inputs[0], inputs[1], outputs[0], outputs[1], rows, columns);
}

LOOP(tridiagonal_along)
{
    for (int64_t first = 0; first < rows * columns; first += columns)
        solve((double *)inputs[0] + first, (double *)inputs[1] + first,
              (double *)outputs[0] + first, outputs[1], columns, 1);
}

static inline void filter(const double *restrict x, double *restrict y, int64_t length,
                          int64_t width)
{
    memset(y, 0, 2 * (size_t)width * sizeof *y);
    for (int64_t i = 2; i < length; i++)
        for (int64_t at = i * width; at < (i + 1) * width; at++)
            y[at] = 0.2 * x[at] + 0.4 * x[at - width] + 0.2 * x[at - 2 * width] -
                    0.3 * y[at - 2 * width] + 0.5 * y[at - width];
}

LOOP(filter_down)
{
    filter(inputs[0], outputs[0], rows, columns);
}

LOOP(filter_along)
{
    for (int64_t first = 0; first < rows * columns; first += columns)
        filter((double *)inputs[0] + first, (double *)outputs[0] + first, columns, 1);
}

LOOP(filter_signal)
{
    filter(inputs[0], outputs[0], rows * columns, 1);
}
