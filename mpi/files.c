/* .npy files through MPI-IO.
 *
 * Each rank opens the file for itself. Its rows are one long run, which gains little from
 * collective buffering, and a collective open cannot be trusted to return on every rank when it
 * fails on one. */
#include "mpi/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* MPI's counts are int. */
enum { MOST_BYTES_AT_ONCE = 1 << 30 };

/* Open MPI 4 prints the path and a suffix into 256 bytes, and aborts if they do not fit. */
enum { LONGEST_PATH_FOR_MPI = 200 };

static wf_status system_failure(int number)
{
    transport_api()->set_message("%s", strerror(number));
    return WF_ERROR_FILE;
}

static wf_status check_regular(bool is_regular)
{
    if (!is_regular)
        transport_api()->set_message("MPI-IO needs a regular file");
    return is_regular ? WF_OK : WF_ERROR_FILE;
}

static wf_status open_by_name(const char *name, int mode, MPI_File *file)
{
    return transport_check(MPI_File_open(MPI_COMM_SELF, name, mode, MPI_INFO_NULL, file),
                           WF_ERROR_FILE);
}

static wf_status open_by_descriptor(const char *path, int mode, MPI_File *file)
{
    const int descriptor = open(path, O_PATH | O_CLOEXEC);
    if (descriptor < 0)
        return system_failure(errno);
    char name[LONGEST_PATH_FOR_MPI];
    snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
    const wf_status status = open_by_name(name, mode, file);
    close(descriptor);
    return status;
}

/* The system words the usual failures better than MPI does. */
static wf_status open_file(const char *path, int mode, MPI_File *file)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return system_failure(errno);
    TRY(check_regular(S_ISREG(facts.st_mode)));
    /* MPICH takes whatever precedes a colon for the name of a file system. */
    const bool is_plain = strlen(path) <= LONGEST_PATH_FOR_MPI && !strchr(path, ':');
    TRY(is_plain ? open_by_name(path, mode, file) : open_by_descriptor(path, mode, file));
    MPI_File_set_errhandler(*file, MPI_ERRORS_RETURN);
    return WF_OK;
}

static wf_status move_bytes(MPI_File file, bool writes, uint64_t offset, char *memory, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const int wanted =
            bytes - done < MOST_BYTES_AT_ONCE ? (int)(bytes - done) : MOST_BYTES_AT_ONCE;
        const MPI_Offset at = (MPI_Offset)offset + (MPI_Offset)done;
        MPI_Status outcome;
        TRY(transport_check(
            writes ? MPI_File_write_at(file, at, memory + done, wanted, MPI_BYTE, &outcome)
                   : MPI_File_read_at(file, at, memory + done, wanted, MPI_BYTE, &outcome),
            WF_ERROR_FILE));
        int moved = 0;
        MPI_Get_count(&outcome, MPI_BYTE, &moved);
        if (moved <= 0 || moved > wanted) {
            transport_api()->set_message("%s", writes ? "the file system took only part of it"
                                                      : "it shrank while it was being read");
            return WF_ERROR_FILE;
        }
        done += (size_t)moved;
    }
    return WF_OK;
}

static wf_status read_bytes(void *file, uint64_t offset, void *destination, size_t bytes)
{
    return move_bytes(*(MPI_File *)file, false, offset, destination, bytes);
}

wf_array wf_mpi_load_npy(wf_context *context, const char *path)
{
    const seam *library = transport_api();
    if (!library)
        return wf_fail(wf_last_error());
    const transport *link;
    wf_status status = library->transport_of("wf_mpi_load_npy", context, &link);
    if (status != WF_OK)
        return library->array_error(status);
    MPI_File file = MPI_FILE_NULL;
    MPI_Offset bytes = 0;
    status = path ? open_file(path, MPI_MODE_RDONLY, &file) : system_failure(EINVAL);
    if (status == WF_OK)
        status = transport_check(MPI_File_get_size(file, &bytes), WF_ERROR_FILE);
    const npy_reader reader = {(uint64_t)bytes, read_bytes, &file};
    const wf_array array = library->load_npy(context, path ? path : "a NULL path", status, &reader);
    if (file != MPI_FILE_NULL)
        MPI_File_close(&file);
    return array;
}

typedef struct saving {
    const char *path;
    draft fresh; /* rank 0 begins and finishes it */
    bool is_first, is_split;
    char header[NPY_MOST_WRITTEN_BYTES];
    size_t header_bytes;
} saving;

static wf_status explain(const saving *job, wf_status status)
{
    if (status != WF_OK)
        transport_api()->set_message("cannot save %s: %s", job->path, wf_last_error());
    return status;
}

static wf_status begin_draft(saving *job)
{
    struct stat older;
    TRY(check_regular(stat(job->path, &older) != 0 || S_ISREG(older.st_mode)));
    const int failure = transport_api()->draft_begin(job->path, &job->fresh);
    if (failure)
        return system_failure(failure);
    close(job->fresh.descriptor);
    return WF_OK;
}

/* Collective. With a path for each rank, the caller expects files that would not be written. */
static wf_status check_same_path(const char *path, const transport *link)
{
    char first[PATH_MAX] = "";
    snprintf(first, sizeof first, "%s", path ? path : "");
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, transport_communicator(link));
    if (!path)
        return system_failure(EINVAL);
    if (strncmp(path, first, sizeof first - 1) == 0)
        return WF_OK;
    transport_api()->set_message("the ranks write one file, and rank 0 calls it %s", first);
    return WF_ERROR_ARGUMENT;
}

/* Rank 0 alone writes a replicated array. */
static wf_status write_rows(const local_rows *rows, void *user)
{
    saving *job = user;
    if (!job->is_first && (!job->is_split || rows->bytes == 0))
        return WF_OK;
    MPI_File file;
    TRY(explain(job, open_file(job->fresh.path, MPI_MODE_WRONLY, &file)));
    wf_status status =
        move_bytes(file, true, 0, job->header, job->is_first ? job->header_bytes : 0);
    if (status == WF_OK)
        status = move_bytes(file, true, job->header_bytes + rows->bytes_before, (char *)rows->data,
                            rows->bytes);
    if (status == WF_OK && job->fresh.replaces)
        status = transport_check(MPI_File_sync(file), WF_ERROR_FILE);
    const int closed = MPI_File_close(&file);
    return explain(job, status == WF_OK ? transport_check(closed, WF_ERROR_FILE) : status);
}

wf_status wf_mpi_save_npy(wf_array array, const char *path)
{
    const seam *library = transport_api();
    if (!library)
        return WF_ERROR_UNAVAILABLE;
    TRY(wf_check(array));
    if (!wf_context_of(array)) {
        library->set_message("wf_mpi_save_npy: needs an array, not a number");
        return WF_ERROR_ARGUMENT;
    }
    wf_context *context = wf_context_of(array);
    const transport *link;
    TRY(library->transport_of("wf_mpi_save_npy", context, &link));
    saving job = {.path = path ? path : "to a NULL path",
                  .is_first = link->rank == 0,
                  .is_split = library->is_split(array)};
    job.header_bytes =
        library->write_npy_header(wf_dtype_of(array), wf_shape_of(array), job.header);

    const wf_status named = check_same_path(path, link);
    const wf_status begun =
        explain(&job, named == WF_OK && job.is_first ? begin_draft(&job) : named);
    wf_status status = library->agree(context, begun);
    if (status == WF_OK) {
        MPI_Bcast(&job.fresh, sizeof job.fresh, MPI_BYTE, 0, transport_communicator(link));
        status = library->visit_rows("wf_mpi_save_npy", array, write_rows, &job);
    }
    const int failure = job.is_first && begun == WF_OK
                            ? library->draft_finish(&job.fresh, status == WF_OK ? 0 : EIO)
                            : 0;
    TRY(status);
    return library->agree(context, failure ? explain(&job, system_failure(failure)) : WF_OK);
}
