/* MPI beneath libweft's split arrays. */
#ifndef WEFT_MPI_TRANSPORT_H
#define WEFT_MPI_TRANSPORT_H

#include "src/split/private_api.h"

#include <weft/mpi.h>

/* NULL if libweft is from another release, and then no context has ranks. */
static inline const seam *transport_api(void)
{
    return wf_private_seam(PRIVATE_API_VERSION);
}

/* WF_OK for MPI_SUCCESS. Otherwise gives `status`, and MPI's own words as the message. */
wf_status transport_check(int code, wf_status status);

/* Replaces an ordinary context by a distributed one, which on success owns it and the communicator.
 */
wf_status transport_attach(wf_context **context, MPI_Comm communicator);

MPI_Comm transport_communicator(const transport *link);

#endif
