/* A program that needs the installed libweft-mpi. */
#include <stdio.h>
#include <weft/mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    wf_context *context = wf_mpi_open(MPI_COMM_WORLD, "interp");
    const wf_array x = wf_mpi_split(WF_EXPR_IN(context, "arange(10)"));
    int64_t total = 0;
    if (wf_read_int(WF_EXPR("sum(x)", x), &total) != WF_OK)
        fprintf(stderr, "%s\n", wf_last_error());
    wf_close(context);
    MPI_Finalize();
    return total != 45;
}
