/* weft-mpi: `weft run` and `weft show`, with the inputs split between the ranks. Every rank takes
 * the same steps. Only the first is heard, unless another fails alone. */
#include "commands.h"
#include "print.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <weft/host.h>
#include <weft/mpi.h>

static const char usage[] =
    "usage: mpirun -n N weft-mpi run  FORMULA [NAME=VALUE]... [-o OUT.npy]... [OPTION]...\n"
    "       mpirun -n N weft-mpi show FORMULA [NAME=VALUE]... [--as FORMAT] [OPTION]...\n"
    "\n"
    "The arguments are those of weft; see 'weft --help'. Files and random data are split between\n"
    "the ranks along their first axis. Lists are replicated, and so is an input that has fewer\n"
    "axes than another, or is written NAME=whole:VALUE.\n";

static const char whole_prefix[] = "whole:";

static int own_rank, rank_count;
static char *unheard; /* what a rank other than the first has reported */
static size_t unheard_bytes;

/* Gives the outcome of the lowest rank that failed, which is heard even if it is not the first. */
static outcome agree(outcome own)
{
    struct {
        int succeeded, rank;
    } lowest = {own == SUCCEEDED, own_rank};
    MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);
    if (lowest.succeeded)
        return SUCCEEDED;
    if (lowest.rank == own_rank && fflush(report_stream()) == 0 && unheard)
        fprintf(stderr, "weft: on rank %d:\n%s", own_rank, unheard);
    int shared = (int)own;
    MPI_Bcast(&shared, 1, MPI_INT, lowest.rank, MPI_COMM_WORLD);
    return (outcome)shared;
}

/* Only the first rank has the standard input, so it reads the formula for all. */
static outcome prepare(session *current, options *given, char **received)
{
    REQUIRE(agree(own_rank == 0 ? session_prepare(current, given) : SUCCEEDED));
    const char *formula = current->formula ? current->formula : "";
    int length = (int)strlen(formula);
    MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
    *received = allocate_or_exit((size_t)length + 1, 1);
    memcpy(*received, formula, strlen(formula) + 1);
    MPI_Bcast(*received, length, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (own_rank == 0)
        return agree(SUCCEEDED);
    given->formula = *received;
    given->formula_file = NULL;
    given->stats = given->profile = false;
    return agree(session_prepare(current, given));
}

/* Through a context of this rank's own, where a failure involves no other. */
static outcome load_rows(const input_request *request, wf_array *array, void **borrowed)
{
    input_request own = *request;
    own.context = wf_open("interp");
    own.part = own_rank;
    own.parts = rank_count;
    wf_array rows;
    const void *data = NULL;
    wf_export *owner = NULL;
    outcome result = input_load(&own, &rows, borrowed);
    if (result == SUCCEEDED)
        result = report_status(wf_host_pointer(rows, &data, &owner));
    result = agree(result);
    if (result == SUCCEEDED) {
        *array = (wf_rank(rows) > 0 ? wf_mpi_from_local : wf_from_host)(
            request->context, wf_dtype_of(rows), wf_shape_of(rows), data);
        result = report_status(wf_check(*array));
    }
    wf_export_release(owner);
    wf_close(own.context);
    return result;
}

static outcome load_input(const input_request *request, wf_array *array, void **borrowed)
{
    input_request inner = *request;
    const bool is_whole = strncmp(inner.value, whole_prefix, strlen(whole_prefix)) == 0;
    inner.value += is_whole ? strlen(whole_prefix) : 0;
    const input_kind kind = input_classify(inner.value);
    if (kind == INPUT_NPY)
        *array = wf_mpi_load_npy(inner.context, inner.value);
    else if (kind == INPUT_NPZ || kind == INPUT_RANDOM)
        REQUIRE(load_rows(&inner, array, borrowed));
    else
        REQUIRE(input_load(&inner, array, borrowed));
    if (is_whole && wf_mpi_is_split(*array))
        *array = wf_mpi_gather(*array);
    return report_status(wf_check(*array));
}

/* An input with fewer axes than another broadcasts along the split axis, so every rank needs it. */
static void replicate_lower_ranks(session *current)
{
    int highest = 0;
    for (size_t at = 0; at < current->given->input_count; at++)
        if (wf_mpi_is_split(current->inputs[at]) && wf_rank(current->inputs[at]) > highest)
            highest = wf_rank(current->inputs[at]);
    for (size_t at = 0; at < current->given->input_count; at++)
        if (wf_mpi_is_split(current->inputs[at]) && wf_rank(current->inputs[at]) < highest)
            current->inputs[at] = wf_mpi_gather(current->inputs[at]);
}

/* A long array prints as its ends, so its middle rows stay where they are. */
static outcome print_split(wf_array array)
{
    if (!wf_mpi_is_split(array))
        return print_array(array);
    const int64_t rows = wf_extent(array, 0), front = print_rows_for_summary(wf_size(array) / rows);
    if (rows <= 2 * front)
        return print_array(wf_mpi_gather(array));
    return print_array(WF_CONCAT(0, wf_mpi_gather(WF_SLICE(array, WF_RANGE(0, front))),
                                 wf_mpi_gather(WF_SLICE(array, WF_RANGE(-front, WF_NONE)))));
}

static outcome advise_gathering(outcome failure)
{
    report_line("to gather an input, write it as NAME=%sVALUE", whole_prefix);
    return failure;
}

/* A number belongs to no ranks, so it becomes an array of theirs. */
static outcome prepare_to_save(session *current)
{
    for (size_t at = 0; at < current->result_count; at++) {
        wf_array *result = &current->results[at];
        if (!wf_context_of(*result))
            *result = wf_full(current->context, wf_dtype_of(*result), WF_SHAPE(), *result);
        if (wf_mpi_is_split(*result) && wf_mpi_local_rows(*result, NULL, NULL) != WF_OK)
            return advise_gathering(
                report_failure("cannot save %s: it is not split along its first axis",
                               current->given->outputs[at]));
    }
    return SUCCEEDED;
}

static outcome run_steps(session *current, const char *device, bool shows)
{
    current->context = wf_mpi_open(MPI_COMM_WORLD, device);
    if (!current->context)
        return report_failure("%s", wf_last_error());
    current->arrange = replicate_lower_ranks;
    REQUIRE(session_load(current, shows, load_input));
    const outcome built = session_build(current);
    if (built != SUCCEEDED && wf_check(current->results[0]) == WF_ERROR_SPLIT)
        return advise_gathering(built);
    REQUIRE(built);
    if (shows)
        return show_results(current);
    if (current->given->output_count > 0)
        REQUIRE(prepare_to_save(current));
    REQUIRE(run_evaluate(current));
    return run_deliver(current, wf_mpi_save_npy, print_split);
}

static outcome with_formula(int argc, char **argv, unsigned kind)
{
    options given;
    session current = {0};
    char *formula = NULL;
    outcome result = options_parse(argc, argv, kind, &given);
    if (result == SUCCEEDED && given.help)
        fputs(usage, stdout);
    else if (result == SUCCEEDED)
        result = prepare(&current, &given, &formula);
    if (result == SUCCEEDED && !given.help)
        result = run_steps(&current, given.device, kind == FOR_SHOW);
    session_close(&current);
    options_free(&given);
    free(formula);
    return result;
}

static outcome dispatch(int argc, char **argv)
{
    if (argc == 0) {
        fputs(usage, report_stream());
        return MISUSED;
    }
    if (strcmp(argv[0], "run") == 0 || strcmp(argv[0], "show") == 0)
        return with_formula(argc, argv, strcmp(argv[0], "run") == 0 ? FOR_RUN : FOR_SHOW);
    if (strcmp(argv[0], "help") != 0 && !options_ask_for_help(argv[0]))
        return report_misuse("unknown command '%s'; see 'weft-mpi --help'", argv[0]);
    fputs(usage, stdout);
    return SUCCEEDED;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    FILE *held = own_rank > 0 ? open_memstream(&unheard, &unheard_bytes) : NULL;
    report_redirect(held);
    if (own_rank > 0 && !freopen("/dev/null", "w", stdout))
        report_line("cannot silence the output: %s", strerror(errno));
    const outcome result = report_flush(dispatch(argc - 1, argv + 1));
    if (held)
        fclose(held);
    free(unheard);
    MPI_Finalize();
    return (int)result;
}
