/* Shaded relief: makes a landscape, lights it, shows the kernel, and times it fused and unfused. */
#include <weft/weft.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 2050, PICTURE_ROWS = 16, PICTURE_COLUMNS = 64, RUNS = 5 };

static const char landscape[] = "x = linspace(-1, 1, side, dtype=float32)\n"
                                "y = x[:, None]\n"
                                "r2 = x * x + y * y\n"
                                "volcano = 9000 * exp(-4 * r2) - 5000 * exp(-30 * r2)\n"
                                "volcano + 300 * sin(9 * x + 3 * y) * cos(7 * y)";

static const char hillshade[] = "gx = (z[1:-1, 2:] - z[1:-1, :-2]) / (2 * spacing)\n"
                                "gy = (z[2:, 1:-1] - z[:-2, 1:-1]) / (2 * spacing)\n"
                                "light = (gx + gy + 1) / sqrt(3 * (gx * gx + gy * gy + 1))\n"
                                "clip(light, 0, 1)";

static void require(wf_status status)
{
    if (status != WF_OK) {
        fprintf(stderr, "demo: %s\n", wf_last_error());
        exit(EXIT_FAILURE);
    }
}

static wf_array shade(wf_array z)
{
    const double spacing = 15;
    return WF_EXPR(hillshade, z, spacing);
}

/* Each character is the mean of a block of the image. */
static void draw(wf_array image)
{
    static const char ramp[] = " .:-=+*#%@";
    const int rows = PICTURE_ROWS, columns = PICTURE_COLUMNS, darkest = sizeof ramp - 2;
    uint8_t levels[PICTURE_ROWS][PICTURE_COLUMNS];
    const wf_array picture =
        WF_EXPR("blocks = image.reshape(rows, len(image) // rows, columns, -1)\n"
                "uint8(round(darkest * (1 - blocks.mean(axis=(1, 3)))))",
                image, rows, columns, darkest);
    require(wf_read(picture, levels, sizeof levels));
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++)
            putchar(ramp[levels[row][column]]);
        putchar('\n');
    }
}

static double now(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double time_shading(wf_context *context, wf_array z, bool fused)
{
    require(wf_set(context, WF_OPT_FUSION, fused));
    const int64_t earlier = wf_count(context, WF_COUNT_LAUNCHES);
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        const double start = now();
        const wf_scope scope = wf_scope_begin();
        require(WF_EVAL(shade(z)));
        require(wf_sync(context));
        require(wf_scope_end(scope));
        const double taken = now() - start;
        best = run == 0 || taken < best ? taken : best;
    }
    printf("%-8s %8.2f ms, kernels: %lld\n", fused ? "fused" : "unfused", best,
           (long long)(wf_count(context, WF_COUNT_LAUNCHES) - earlier) / RUNS);
    return best;
}

int main(void)
{
    wf_context *context = wf_open(NULL);
    const int side = SIDE;
    const wf_array z = WF_EXPR_IN(context, landscape, side);
    require(WF_EVAL(z));

    printf("The formula, over a %d x %d landscape z:\n\n%s\n\n", side, side, hillshade);
    const wf_scope scope = wf_scope_begin();
    printf("Its plan:\n\n%s\n", WF_INSPECT(WF_AS_PLAN, shade(z)));
    printf("Its kernel as CUDA C (a CPU gets LLVM IR from the same plan):\n\n%s\n",
           WF_INSPECT(WF_AS_CUDA, shade(z)));
    draw(shade(z));
    require(wf_scope_end(scope));

    printf("\nThe best of %d runs on %s:\n", RUNS, wf_context_name(context));
    const double fused = time_shading(context, z, true);
    printf("speedup  %8.1fx\n", time_shading(context, z, false) / fused);
    if (wf_context_backend(context) == WF_BACKEND_INTERP &&
        wf_backend_check(WF_BACKEND_CPU) != WF_OK)
        printf("\nThe interpreter fuses nothing. For speed, Weft needs a compiler: %s\n",
               wf_last_error());
    wf_close(context);
    return EXIT_SUCCESS;
}
