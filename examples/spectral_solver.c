/* Solves Poisson's equation on a periodic square, by dividing each Fourier term by its squared
 * wavenumber. The source is the Laplacian of a known function, so the error can be shown.
 *
 *     spectral_solver [SIDE] */
#include "example.h"

static const char problem[] = "x = arange(side) * (2 * pi / side); y = x[:, None]\n"
                              "u = exp(sin(x) + cos(y))\n"
                              "u - mean(u), u * (cos(x) ** 2 - sin(x) + sin(y) ** 2 - cos(y))";

/* The mean of the solution is free, and is left at 0. */
static const char solver[] =
    "across = fft.rfftfreq(side, 1 / side); down = fft.fftfreq(side, 1 / side)[:, None]\n"
    "squares = across ** 2 + down ** 2\n"
    "fft.irfft2(where(squares > 0, fft.rfft2(source) / -squares, 0), source.shape)";

int main(int argc, char **argv)
{
    const int64_t side = example_size(argc, argv, 256);
    wf_context *context = wf_open(NULL);
    wf_array made[2];
    WF_EXPRS_IN(context, made, 2, problem, side);
    const wf_array exact = made[0], source = made[1];

    const wf_array solution = WF_EXPR(solver, source, side);
    double error = 0;
    const wf_status status =
        wf_read_real(WF_EXPR("max(abs(solution - exact))", solution, exact), &error);
    if (status == WF_OK)
        printf("%lld x %lld points: largest error %.2g\n", (long long)side, (long long)side, error);
    return example_finish(context, status);
}
