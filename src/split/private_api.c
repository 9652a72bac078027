#include "src/split/private_api.h"

#include "src/graph/array.h"
#include "src/split/communicator.h"
#include "src/split/context.h"
#include "src/split/part.h"

static wf_status transport_of(const char *caller, wf_context *context, const transport **link)
{
    TRY(communicator_check(caller, context));
    *link = &communicator_of(context)->link;
    return WF_OK;
}

static wf_status agree(wf_context *context, wf_status status)
{
    TRY(communicator_check("wf_mpi_agree", context));
    return communicator_agree(communicator_of(context), status, 0, NULL);
}

static wf_array load_npy(wf_context *context, const char *path, wf_status opened,
                         const npy_reader *file)
{
    return npy_load_rows(context, path, opened, file, part_from_filler);
}

const seam *wf_private_seam(int version)
{
    static const seam table = {.open = split_open,
                               .transport_of = transport_of,
                               .agree = agree,
                               .split = part_split,
                               .gather = part_gather,
                               .is_split = part_is_split,
                               .from_local = part_from_local,
                               .find_rows = part_find_rows,
                               .read_rows = part_read_rows,
                               .visit_rows = part_visit_rows,
                               .load_npy = load_npy,
                               .write_npy_header = npy_header_write,
                               .draft_begin = draft_begin,
                               .draft_finish = draft_finish,
                               .set_message = error_format,
                               .array_error = array_error,
                               .context_failed = context_failed};
    if (version == PRIVATE_API_VERSION)
        return &table;
    error_format("libweft-mpi is not from the same release as this libweft, %s",
                 wf_version_string());
    (void)context_failed(WF_ERROR_UNAVAILABLE);
    return NULL;
}
