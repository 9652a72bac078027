/* The time-steppers of programs/ as an OpenMP user would write them: one vectorised pass a step,
 * in place where that is possible and otherwise into a second buffer. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { MOST_ARRAYS = 3, DIRECTIONS = 9 };

/* harness/program_peers.py has the same structure. */
typedef struct state {
    void *arrays[MOST_ARRAYS]; /* the program's inputs; after a step, its results */
    void *spares[MOST_ARRAYS]; /* a second buffer for each */
    ptrdiff_t extents[3];      /* of the first array */
    double scalars[2];
} state;

#define STEPPER(name)                                                 \
    __attribute__((visibility("default"))) void step_##name(state *); \
    void step_##name(state *self)
#define INLINE static inline __attribute__((always_inline))

static void swap(state *self, int array)
{
    void *old = self->arrays[array];
    self->arrays[array] = self->spares[array];
    self->spares[array] = old;
}

INLINE ptrdiff_t wrap(ptrdiff_t index, ptrdiff_t extent)
{
    return index < 0 ? index + extent : index >= extent ? index - extent : index;
}

/* Runs `statement` for each column `j` of a periodic row, whose neighbours are `left` and `right`.
 * The two ends are peeled, so that the loop between them has no wrapping. */
#define PERIODIC_ROW(columns, pragma, statement)                \
    for (ptrdiff_t j = 0; j < (columns); j += (columns)-1) {    \
        const ptrdiff_t left = wrap(j - 1, columns);            \
        const ptrdiff_t right = wrap(j + 1, columns);           \
        (statement);                                            \
    }                                                           \
    _Pragma(pragma) for (ptrdiff_t j = 1; j < (columns)-1; j++) \
    {                                                           \
        const ptrdiff_t left = j - 1, right = j + 1;            \
        (statement);                                            \
    }

STEPPER(poisson_walls)
{
    const ptrdiff_t rows = self->extents[0], n = self->extents[1];
    const double *p = self->arrays[0], *b = self->arrays[1], h = self->scalars[0];
    double *next = self->spares[0];
#pragma omp parallel for
    for (ptrdiff_t i = 1; i < rows - 1; i++) {
#pragma omp simd
        for (ptrdiff_t at = i * n + 1; at < i * n + n - 1; at++)
            next[at] = 0.25 * (p[at + n] + p[at - n] + p[at + 1] + p[at - 1] - h * b[at]);
        next[i * n] = next[i * n + 1];
        next[i * n + n - 1] = next[i * n + n - 2];
    }
    memcpy(next, next + n, (size_t)n * sizeof *next);
    memset(next + (rows - 1) * n, 0, (size_t)n * sizeof *next);
    swap(self, 0);
}

/* Row i of hz needs rows i and i + 1 of the new ey. Each band's first row of ey is updated
 * beforehand, so that one pass in place does the rest. */
STEPPER(maxwell_2d)
{
    enum { BAND = 32 };
    const ptrdiff_t rows = self->extents[0], n = self->extents[1];
    double *ex = self->arrays[0], *ey = self->arrays[1], *hz = self->arrays[2];
#pragma omp parallel for
    for (ptrdiff_t i = BAND; i < rows; i += BAND) {
#pragma omp simd
        for (ptrdiff_t at = i * n; at < i * n + n; at++)
            ey[at] -= 0.5 * (hz[at] - hz[at - n]);
    }
#pragma omp parallel for
    for (ptrdiff_t first = 0; first < rows; first += BAND) {
        for (ptrdiff_t i = first; i < first + BAND && i < rows; i++) {
#pragma omp simd
            for (ptrdiff_t at = i * n + 1; at < i * n + n; at++)
                ex[at] -= 0.5 * (hz[at] - hz[at - 1]);
            if (i + 1 == rows)
                break;
            if (i + 1 < first + BAND) {
#pragma omp simd
                for (ptrdiff_t at = i * n + n; at < i * n + 2 * n; at++)
                    ey[at] -= 0.5 * (hz[at] - hz[at - n]);
            }
#pragma omp simd
            for (ptrdiff_t at = i * n; at < i * n + n - 1; at++)
                hz[at] -= 0.4 * (ex[at + 1] - ex[at] + ey[at + n] - ey[at]);
        }
    }
}

STEPPER(eight_steps)
{
    const ptrdiff_t rows = self->extents[0], n = self->extents[1];
    for (int step = 0; step < 8; step++) {
        const float *u = self->arrays[0];
#pragma omp parallel for
        for (ptrdiff_t i = 0; i < rows; i++) {
            const float *row = u + i * n;
            const float *up = u + wrap(i - 1, rows) * n, *down = u + wrap(i + 1, rows) * n;
            float *next = (float *)self->spares[0] + i * n;
            PERIODIC_ROW(n, "omp simd",
                         next[j] = 0.2F * (row[j] + up[j] + down[j] + row[left] + row[right]))
        }
        swap(self, 0);
    }
}

static const int along_rows[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int along_columns[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};

/* `cell` is the first of nine values that lie `plane` apart. */
INLINE void collide_and_stream(const float *cell, ptrdiff_t plane, float *const *targets,
                               ptrdiff_t left, ptrdiff_t j, ptrdiff_t right)
{
    float f[DIRECTIONS], rho = 0;
#pragma GCC unroll 9
    for (int k = 0; k < DIRECTIONS; k++) {
        f[k] = cell[k * plane];
        rho += f[k];
    }
    const float ux = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7]) / rho;
    const float uy = (f[2] + f[5] + f[6] - f[4] - f[7] - f[8]) / rho;
    const float s = 1 - 1.5F * (ux * ux + uy * uy);
#pragma GCC unroll 9
    for (int k = 0; k < DIRECTIONS; k++) {
        const float weight = k == 0 ? 4.0F / 9 : k < 5 ? 1.0F / 9 : 1.0F / 36;
        const float c = 3 * ((float)along_rows[k] * ux + (float)along_columns[k] * uy);
        const ptrdiff_t column = along_columns[k] < 0 ? left : along_columns[k] > 0 ? right : j;
        targets[k][column] = f[k] + 0.8F * (weight * rho * (s + c + 0.5F * c * c) - f[k]);
    }
}

STEPPER(boltzmann)
{
    const ptrdiff_t rows = self->extents[1], n = self->extents[2];
#pragma omp parallel for
    for (ptrdiff_t i = 0; i < rows; i++) {
        const float *row = (const float *)self->arrays[0] + i * n;
        float *targets[DIRECTIONS];
#pragma GCC unroll 9
        for (int k = 0; k < DIRECTIONS; k++)
            targets[k] = (float *)self->spares[0] + (k * rows + wrap(i + along_rows[k], rows)) * n;
        PERIODIC_ROW(n, "omp simd", collide_and_stream(row + j, rows * n, targets, left, j, right))
    }
    swap(self, 0);
}

/* Computing q twice moves less memory than storing it. */
STEPPER(conjugate_step)
{
    const ptrdiff_t rows = self->extents[0], n = self->extents[1];
    double *xs = self->arrays[0], *rs = self->arrays[1], *ps = self->arrays[2];
    double rr = 0, pq = 0, next_rr = 0;
#define Q (4.5 * p[j] - up[j] - down[j] - p[left] - p[right])
#pragma omp parallel for reduction(+ : rr, pq)
    for (ptrdiff_t i = 0; i < rows; i++) {
        const double *r = rs + i * n, *p = ps + i * n;
        const double *up = ps + wrap(i - 1, rows) * n, *down = ps + wrap(i + 1, rows) * n;
        PERIODIC_ROW(n, "omp simd reduction(+ : rr, pq)", (rr += r[j] * r[j], pq += p[j] * Q))
    }
    const double a = 0.01 * rr / pq;
#pragma omp parallel for reduction(+ : next_rr)
    for (ptrdiff_t i = 0; i < rows; i++) {
        double *r = rs + i * n;
        const double *p = ps + i * n;
        const double *up = ps + wrap(i - 1, rows) * n, *down = ps + wrap(i + 1, rows) * n;
        PERIODIC_ROW(n, "omp simd reduction(+ : next_rr)", (r[j] -= a * Q, next_rr += r[j] * r[j]))
    }
#undef Q
    const double b = 0.5 * next_rr / rr;
#pragma omp parallel for simd
    for (ptrdiff_t at = 0; at < rows * n; at++) {
        xs[at] += a * ps[at];
        ps[at] = rs[at] + b * ps[at];
    }
}

STEPPER(heat_3d)
{
    const ptrdiff_t planes = self->extents[0], rows = self->extents[1], n = self->extents[2];
    const ptrdiff_t plane = rows * n;
    const float k = (float)self->scalars[0];
#pragma omp parallel for
    for (ptrdiff_t z = 0; z < planes; z++) {
        const float *u = (const float *)self->arrays[0] + z * plane;
        float *next = (float *)self->spares[0] + z * plane;
        if (z == 0 || z == planes - 1) {
            for (ptrdiff_t at = 0; at < plane; at++)
                next[at] = z == 0 ? 1 : 0;
            continue;
        }
        for (ptrdiff_t row = n; row < plane - n; row += n) {
            next[row] = u[row];
#pragma omp simd
            for (ptrdiff_t at = row + 1; at < row + n - 1; at++)
                next[at] = u[at] + k * (u[at + plane] + u[at - plane] + u[at + n] + u[at - n] +
                                        u[at + 1] + u[at - 1] - 6 * u[at]);
            next[row + n - 1] = u[row + n - 1];
        }
        memcpy(next, next + n, (size_t)n * sizeof *next);
        memcpy(next + plane - n, next + plane - 2 * n, (size_t)n * sizeof *next);
    }
    swap(self, 0);
}

STEPPER(wave_leapfrog)
{
    const ptrdiff_t rows = self->extents[0], n = self->extents[1];
    const float dt = (float)self->scalars[0];
#pragma omp parallel for
    for (ptrdiff_t i = 0; i < rows; i++) {
        const float *u = (const float *)self->arrays[0] + i * n;
        const float *c = (const float *)self->arrays[2] + i * n;
        float *v = (float *)self->arrays[1] + i * n, *next = (float *)self->spares[0] + i * n;
        /* A row beyond the edge is read from this one, with a weight of 0. */
        const float *up = i > 0 ? u - n : u, *down = i < rows - 1 ? u + n : u;
        const float up_weight = i > 0 ? 1 : 0, down_weight = i < rows - 1 ? 1 : 0;
#define ADVANCE(j, sides)                                                                       \
    (v[j] += dt * c[j] * c[j] * (up_weight * up[j] + down_weight * down[j] + (sides)-4 * u[j]), \
     next[j] = u[j] + dt * v[j])
        ADVANCE(0, u[1]);
#pragma omp simd
        for (ptrdiff_t j = 1; j < n - 1; j++)
            ADVANCE(j, u[j - 1] + u[j + 1]);
        ADVANCE(n - 1, u[n - 2]);
#undef ADVANCE
    }
    swap(self, 0);
}

INLINE uint8_t next_cell(const uint8_t *up, const uint8_t *row, const uint8_t *down, ptrdiff_t left,
                         ptrdiff_t j, ptrdiff_t right)
{
    const uint8_t neighbours = (uint8_t)(up[left] + up[j] + up[right] + row[left] + row[right] +
                                         down[left] + down[j] + down[right]);
    return (uint8_t)((neighbours == 3) | ((row[j] == 1) & (neighbours == 2)));
}

STEPPER(life)
{
    const ptrdiff_t rows = self->extents[0], n = self->extents[1];
    const uint8_t *g = self->arrays[0];
#pragma omp parallel for
    for (ptrdiff_t i = 0; i < rows; i++) {
        const uint8_t *up = g + wrap(i - 1, rows) * n, *down = g + wrap(i + 1, rows) * n;
        const uint8_t *row = g + i * n;
        uint8_t *next = (uint8_t *)self->spares[0] + i * n;
        PERIODIC_ROW(n, "omp simd", next[j] = next_cell(up, row, down, left, j, right))
    }
    swap(self, 0);
}

INLINE double burgers(double left, double u, double right, double a, double b)
{
    return u - a * u * (u - left) + b * (right - 2 * u + left);
}

STEPPER(burgers_1d)
{
    const ptrdiff_t n = self->extents[0];
    const double a = self->scalars[0], b = self->scalars[1];
    for (int step = 0; step < 4; step++) {
        const double *u = self->arrays[0];
        double *next = self->spares[0];
        next[0] = burgers(u[n - 1], u[0], u[1], a, b);
#pragma omp parallel for simd
        for (ptrdiff_t j = 1; j < n - 1; j++)
            next[j] = burgers(u[j - 1], u[j], u[j + 1], a, b);
        next[n - 1] = burgers(u[n - 2], u[n - 1], u[0], a, b);
        swap(self, 0);
    }
}

STEPPER(runge_kutta)
{
    const ptrdiff_t n = self->extents[1];
    const float dt = (float)self->scalars[0];
    float *xs = self->arrays[0], *ys = xs + n, *zs = ys + n;
#pragma omp parallel for simd
    for (ptrdiff_t j = 0; j < n; j++) {
        float x = xs[j], y = ys[j], z = zs[j], total_x = 0, total_y = 0, total_z = 0;
#pragma GCC unroll 4
        for (int stage = 0; stage < 4; stage++) {
            const float kx = 10 * (y - x), ky = x * (28 - z) - y, kz = x * y - 2.5F * z;
            const float weight = stage == 0 || stage == 3 ? 1 : 2;
            const float ahead = stage < 2 ? 0.5F * dt : dt;
            total_x += weight * kx, total_y += weight * ky, total_z += weight * kz;
            x = xs[j] + ahead * kx, y = ys[j] + ahead * ky, z = zs[j] + ahead * kz;
        }
        xs[j] += dt / 6 * total_x, ys[j] += dt / 6 * total_y, zs[j] += dt / 6 * total_z;
    }
}

STEPPER(particles)
{
    const ptrdiff_t n = self->extents[0];
    const float dt = (float)self->scalars[0], *m = self->arrays[2];
    float *positions = self->arrays[0], *velocities = self->arrays[1];
#pragma omp parallel for simd
    for (ptrdiff_t j = 0; j < n; j++) {
        float *p = positions + 3 * j, *v = velocities + 3 * j;
        const float r = p[0] * p[0] + p[1] * p[1] + p[2] * p[2] + 0.01F, pull = 1 / (r * sqrtf(r));
        const float drag = 0.1F * sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) / (1 + m[j]);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            v[axis] -= dt * (pull * p[axis] + drag * v[axis]);
            p[axis] += dt * v[axis];
        }
    }
}
