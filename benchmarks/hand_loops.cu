/* The loops of harness/loop_cases.py as CUDA kernels, with a thread for each element or line. They
 * are compiled with no contraction, so that they do the arithmetic that Weft does. */
#define THREAD (blockIdx.x * (long long)blockDim.x + threadIdx.x)

extern "C" __global__ void mandelbrot(const float *a, const float *b, int *counts, int *,
                                      long long rows, long long columns)
{
    const long long at = THREAD;
    if (at >= rows * columns)
        return;
    const float real = a[at], imaginary = b[at];
    float x = 0, y = 0;
    int n = 0;
    for (; x * x + y * y < 4 && n < 256; n++) {
        const float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    counts[at] = n;
}

__device__ double normal_below(double x)
{
    return 0.5 * erfc(-x * 0.7071067811865476);
}

extern "C" __global__ void implied_volatility(const double *prices, const double *strikes,
                                              const double *years, double *volatilities, double *,
                                              long long rows, long long columns)
{
    const long long at = THREAD;
    if (at >= rows * columns)
        return;
    const double price = prices[at], strike = strikes[at];
    const double root = sqrt(years[at]), moneyness = -log(strike);
    double sigma = 0.5, change = 1;
    for (int n = 0; fabs(change) > 1e-10 && n < 50; n++) {
        const double spread = sigma * root, d = moneyness / spread + 0.5 * spread;
        const double value = normal_below(d) - strike * normal_below(d - spread);
        change = (value - price) / (exp(-0.5 * d * d) * 0.3989422804014327 * root);
        sigma -= change;
    }
    volatilities[at] = sigma;
}

__device__ void solve(const double *__restrict__ diagonal, const double *__restrict__ right,
                      double *__restrict__ x, double *__restrict__ c, long long first,
                      long long length, long long stride)
{
    double ratio = 0, value = 0;
    long long at = first;
    for (long long i = 0; i < length; i++, at += stride) {
        const double m = diagonal[at] + ratio;
        c[at] = ratio = -1 / m;
        x[at] = value = (right[at] + value) / m;
    }
    for (at -= 2 * stride; at >= first; at -= stride)
        x[at] = value = x[at] - c[at] * value;
}

extern "C" __global__ void tridiagonal_down(const double *diagonal, const double *right, double *x,
                                            double *c, long long rows, long long columns)
{
    if (THREAD < columns)
        solve(diagonal, right, x, c, THREAD, rows, columns);
}

extern "C" __global__ void tridiagonal_along(const double *diagonal, const double *right, double *x,
                                             double *c, long long rows, long long columns)
{
    if (THREAD < rows)
        solve(diagonal, right, x, c, THREAD * columns, columns, 1);
}

__device__ void filter(const double *__restrict__ x, double *__restrict__ y, long long length,
                       long long stride)
{
    double x1 = x[stride], x2 = x[0], y1 = 0, y2 = 0;
    y[0] = y[stride] = 0;
    for (long long i = 2; i < length; i++) {
        const double x0 = x[i * stride];
        const double y0 = 0.2 * x0 + 0.4 * x1 + 0.2 * x2 - 0.3 * y2 + 0.5 * y1;
        y[i * stride] = y0;
        x2 = x1, x1 = x0, y2 = y1, y1 = y0;
    }
}

extern "C" __global__ void filter_down(const double *x, double *y, double *, long long rows,
                                       long long columns)
{
    if (THREAD < columns)
        filter(x + THREAD, y + THREAD, rows, columns);
}

extern "C" __global__ void filter_along(const double *x, double *y, double *, long long rows,
                                        long long columns)
{
    if (THREAD < rows)
        filter(x + THREAD * columns, y + THREAD * columns, columns, 1);
}
