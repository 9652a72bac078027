/* The public calls that libweft answers through its private interface. */
#include "mpi/transport.h"

wf_array wf_mpi_split(wf_array array)
{
    return transport_api() ? transport_api()->split(array) : wf_fail(wf_last_error());
}

wf_array wf_mpi_gather(wf_array array)
{
    return transport_api() ? transport_api()->gather(array) : wf_fail(wf_last_error());
}

bool wf_mpi_is_split(wf_array array)
{
    return transport_api() && transport_api()->is_split(array);
}

wf_array wf_mpi_from_local(wf_context *context, wf_dtype dtype, wf_shape shape, const void *data)
{
    return transport_api() ? transport_api()->from_local(context, dtype, shape, data)
                           : wf_fail(wf_last_error());
}

wf_status wf_mpi_local_rows(wf_array array, int64_t *first, int64_t *count)
{
    return transport_api() ? transport_api()->find_rows("wf_mpi_local_rows", array, first, count)
                           : WF_ERROR_UNAVAILABLE;
}

wf_status wf_mpi_read_local(wf_array array, void *destination, size_t bytes)
{
    return transport_api() ? transport_api()->read_rows(array, destination, bytes)
                           : WF_ERROR_UNAVAILABLE;
}

wf_status wf_mpi_agree(wf_context *context, wf_status status)
{
    return transport_api() ? transport_api()->agree(context, status) : WF_ERROR_UNAVAILABLE;
}
