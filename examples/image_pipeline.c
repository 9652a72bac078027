/* Finds the outline of a disc in a noisy picture. A median removes the specks, a blur the grain,
 * and Sobel's filter gives the edges. The strongest of those are kept, by a quantile.
 *
 *     image_pipeline [PIXELS A SIDE] */
#include "example.h"

/* The disc's radius is 0.3 of the side. One pixel in 50 is a white speck. */
static wf_array take_picture(wf_context *context, int64_t side)
{
    return WF_EXPR_IN(context,
                      "x = linspace(-0.5, 0.5, side, dtype=float32)\n"
                      "disc = where(hypot(x, x[:, None]) < 0.3, float32(0.7), 0.2)\n"
                      "grain = 0.02 * standard_normal(disc.shape, float32, seed=1)\n"
                      "where(random(disc.shape, float32, seed=2) < 0.02, 1, disc + grain)",
                      side);
}

/* An outline has about 4 pixels for each pixel of the side. */
static wf_array find_outline(wf_array picture)
{
    return WF_EXPR("def windows(u):\n"
                   "    return sliding_window_view(pad(u, 1, 'reflect'), (3, 3))\n"
                   "def apply(u, down, across):\n"
                   "    return sum(windows(u) * float32(outer(down, across)), axis=(2, 3))\n"
                   "bell, slope = [0.25, 0.5, 0.25], [-1, 0, 1]\n"
                   "smooth = apply(median(windows(picture), axis=(2, 3)), bell, bell)\n"
                   "strength = hypot(apply(smooth, bell, slope), apply(smooth, slope, bell))\n"
                   "strength > quantile(strength, 1 - 4 / len(picture))",
                   picture);
}

int main(int argc, char **argv)
{
    const int64_t side = example_size(argc, argv, 1024);
    wf_context *context = setup_open();
    const wf_array outline = find_outline(take_picture(context, side));
    const wf_array radii = WF_EXPR("x = linspace(-0.5, 0.5, side)\n"
                                   "percentile(hypot(x, x[:, None])[outline], [1, 50, 99])",
                                   outline, side);
    double found[3];
    const wf_status status = wf_read(radii, found, sizeof found);
    if (status == WF_OK)
        printf("radius: %.4f\n98%% of the outline is from %.4f to %.4f\n", found[1], found[0],
               found[2]);
    return example_finish(context, status);
}
