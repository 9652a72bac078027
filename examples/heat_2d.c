/* A warm patch fades on a square plate, whose edges are held at temperatures that rise from left to
 * right. Each step updates the inside as a slice. The result is saved as a grey PGM picture.
 *
 *     heat_2d [CELLS A SIDE [PICTURE]] */
#include "example.h"

enum { STEPS = 500 };

static wf_array make_plate(wf_context *context, int64_t cells)
{
    return WF_EXPR_IN(context,
                      "x = linspace(0, 1, cells + 1); y = x[:, None]\n"
                      "x + sin(pi * x) * sin(pi * y)",
                      cells);
}

/* `rate` is diffusivity * dt / dx^2, and must be at most 1/4. */
static wf_array diffuse(wf_array u, double rate)
{
    return WF_EXPR("for step in range(STEPS):\n"
                   "    around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]\n"
                   "    u[1:-1, 1:-1] += rate * (around - 4 * u[1:-1, 1:-1])\n"
                   "u",
                   u, rate, STEPS);
}

static bool write_picture(const char *path, int64_t side, const uint8_t *pixels)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P5\n%lld %lld\n255\n", (long long)side, (long long)side);
    const bool written = fwrite(pixels, (size_t)side, (size_t)side, file) == (size_t)side;
    return fclose(file) == 0 && written;
}

static wf_status save_picture(const char *path, wf_array u)
{
    const wf_array grey = setup_gather(WF_EXPR("astype(round(255 * u / max(u)), uint8)", u));
    const size_t bytes = (size_t)wf_bytes(grey);
    uint8_t *pixels = malloc(bytes);
    wf_status status = wf_read(pixels ? grey : wf_fail("no memory for the picture"), pixels, bytes);
    if (status == WF_OK && setup_is_first() && !write_picture(path, wf_extent(grey, 0), pixels))
        status = wf_check(wf_fail("cannot write the picture"));
    free(pixels);
    return status;
}

int main(int argc, char **argv)
{
    const int64_t cells = example_size(argc, argv, 128);
    wf_context *context = setup_open();
    const wf_array u = diffuse(setup_split(make_plate(context, cells)), 0.2);
    WF_EVAL(u);
    example_print_peak(context);

    double centre;
    wf_status status = wf_read_real(WF_SLICE(u, WF_AT(cells / 2), WF_AT(cells / 2)), &centre);
    if (status == WF_OK) {
        printf("centre: %.12f\n", centre);
        status = save_picture(argc > 2 ? argv[2] : "heat.pgm", u);
    }
    return example_finish(context, status);
}
