/* The same operations and formulas over MPI. Link libweft-mpi. See docs/mpi.md.
 *
 * An array has its global shape on every rank. It is replicated, unless it is computed from one
 * that was split along its first axis here. Every rank makes the same calls on the context, in the
 * same order and from one thread at a time. Reads and wf_sync are collective: there, a failure on
 * any rank becomes the same error on all. */
#ifndef WEFT_MPI_H
#define WEFT_MPI_H

#include "weft.h"

#include <mpi.h>

WF_BEGIN_DECLARATIONS

/* Collective. Opens a device on each rank, and a copy of the communicator; wf_close, before
 * MPI_Finalize, frees both. `device` is as wf_open takes it. If it has no number, the ranks of a
 * node take its GPUs in turn. They also share out its CPUs, until WF_OPT_THREADS is set.
 * Gives NULL on every rank if any fails. */
WF_API wf_context *wf_mpi_open(MPI_Comm communicator, const char *device);

/* The same values, split evenly along the first axis. It is lazy, so each rank computes only its
 * own rows of a generator or a formula. Rows move only if `array` is split some other way. */
WF_API wf_array wf_mpi_split(wf_array array);

/* The same values, replicated: every rank will hold them all. It is lazy too. */
WF_API wf_array wf_mpi_gather(wf_array array);

/* False for anything but a split array. One with no elements is never split. */
WF_API bool wf_mpi_is_split(wf_array array);

/* Collective. Copies each rank's row-major part, and joins the parts in rank order. The first
 * extent of `shape` is this rank's own, and may be 0. */
WF_API wf_array wf_mpi_from_local(wf_context *context, wf_dtype dtype, wf_shape shape,
                                  const void *data);

/* The rows that this rank holds: all of them, if the array is replicated. Either pointer may be
 * NULL. Evaluates nothing and sends nothing. */
WF_API wf_status wf_mpi_local_rows(wf_array array, int64_t *first, int64_t *count);

/* Collective. Computes those rows into the caller's memory. `bytes` must be their exact size. */
WF_API wf_status wf_mpi_read_local(wf_array array, void *destination, size_t bytes);

/* Collective. wf_load_npy and wf_save_npy through MPI-IO, on a regular file that every rank can
 * reach. Each rank reads or writes only its own rows. A save needs the same path from every rank,
 * and if it fails, an older file stays whole. A load may name each node's copy of one file. */
WF_API wf_array wf_mpi_load_npy(wf_context *context, const char *path);
WF_API wf_status wf_mpi_save_npy(wf_array array, const char *path);

/* Collective. WF_OK if every rank gives WF_OK and none has a failure still to report. Otherwise
 * all get the status and the wf_last_error of the lowest that failed. It is for failures of the
 * caller's own: wf_mpi_agree(context, ok ? WF_OK : wf_check(wf_fail("..."))). */
WF_API wf_status wf_mpi_agree(wf_context *context, wf_status status);

WF_END_DECLARATIONS

#endif
