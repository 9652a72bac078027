/* Draws the Mandelbrot set in text. The `while` has an array as its condition, so each point stops
 * by itself, and the whole picture is one kernel. It is compiled once, and called for each zoom.
 *
 *     mandelbrot [COLUMNS] */
#include "example.h"

enum { ROWS = 21, ZOOMS = 2 };

static const char escape_times[] = "a = centre + radius * linspace(-1, 1, columns)\n"
                                   "b = radius * linspace(-0.8, 0.8, ROWS)[:, None]\n"
                                   "x = y = zeros((ROWS, columns)); n = zeros_like(x, uint8)\n"
                                   "while (x * x + y * y <= 4) & (n < 255):\n"
                                   "    x, y = x * x - y * y + a, 2 * x * y + b\n"
                                   "    n += 1\n"
                                   "n";

static void print_picture(const uint8_t *times, int64_t columns)
{
    for (int64_t at = 0; at < ROWS * columns; at++) {
        putchar(times[at] == 255 ? '#' : times[at] > 8 ? '.' : ' ');
        if (at % columns == columns - 1)
            putchar('\n');
    }
}

int main(int argc, char **argv)
{
    const int64_t columns = example_size(argc, argv, 73);
    const size_t bytes = (size_t)(ROWS * columns);
    wf_context *context = wf_open(NULL);
    double centre = -0.5, radius = 1.5;
    wf_function *draw = WF_COMPILE_IN(context, escape_times, centre, radius, columns, ROWS);

    uint8_t *times = malloc(bytes);
    wf_status status = times ? WF_OK : wf_check(wf_fail("no memory for the picture"));
    for (int zoom = 0; times && status == WF_OK && zoom < ZOOMS; zoom++) {
        const wf_array view[] = {wf_real(centre), wf_real(radius), wf_int(columns), wf_int(ROWS)};
        wf_array picture;
        wf_apply(draw, &picture, view);
        if ((status = wf_read(picture, times, bytes)) == WF_OK)
            print_picture(times, columns);
        if (zoom == 0)
            example_is_warm(context);
        centre = -1.765, radius = 0.03;
    }
    example_print_costs(context);
    free(times);
    wf_function_release(draw);
    return example_finish(context, status);
}
