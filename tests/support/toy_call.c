/* A whole library call in one file that libweft has never heard of. It has two results of unequal
 * shapes, an option and a workspace, and reaches any device through the host. */
#include "tests/support/toy_call.h"

#include "src/graph/shape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

enum { SUMS, SQUARES };

static size_t bytes_of(const array_type *type)
{
    return (size_t)extents_product(type->shape.extents, 0, type->shape.rank) * sizeof(float);
}

static wf_status find_results(call_site *site)
{
    const array_type *given = &site->operands[0];
    if (given->dtype != WF_F32 || given->shape.rank == 0)
        return error_set(WF_ERROR_TYPE, "toy: needs rows of float32");
    site->results[SUMS] = site->results[SQUARES] = *given;
    site->results[SQUARES].shape.rank--;
    return WF_OK;
}

static wf_status find_workspace(const call_site *site, device *owner, size_t *bytes)
{
    (void)owner;
    *bytes = bytes_of(&site->operands[0]);
    return WF_OK;
}

static void print(const call_site *site, text *out)
{
    text_print(out, "out0, out1 = toy(in0, %" PRId64 ")", site->options[0]);
}

/* The sums pass through the workspace. */
static void reference(const call_site *site, const call_memory *memory)
{
    const wf_shape *shape = &site->operands[0].shape;
    const int64_t length = shape->extents[shape->rank - 1];
    const float *x = memory->operands[0];
    float *sums = memory->workspace, *squares = memory->results[SQUARES];
    for (int64_t row = 0; row < extents_product(shape->extents, 0, shape->rank - 1); row++) {
        float sum = squares[row] = 0;
        for (int64_t at = row * length; at < (row + 1) * length; at++) {
            sums[at] = sum += x[at];
            squares[row] += (float)site->options[0] * x[at] * x[at];
        }
    }
    memcpy(memory->results[SUMS], sums, site->workspace_bytes);
}

static wf_status transfer(device *owner, void *memory, void *host, size_t bytes, bool to_device)
{
    buffer *view;
    TRY(buffer_borrow(owner, memory, bytes, NULL, NULL, &view));
    const wf_status status = to_device ? buffer_upload(view, host) : buffer_download(host, view);
    buffer_release(view);
    return status;
}

static wf_status run_through(const call_site *site, device *owner, const call_memory *memory,
                             const call_memory *host)
{
    const size_t bytes = site->workspace_bytes;
    TRY(transfer(owner, memory->operands[0], host->operands[0], bytes, false));
    reference(site, host);
    TRY(transfer(owner, memory->workspace, host->results[SUMS], bytes, true));
    TRY(transfer(owner, memory->results[SQUARES], host->results[SQUARES],
                 bytes_of(&site->results[SQUARES]), true));
    return device_copy(owner, memory->results[SUMS], memory->workspace, bytes);
}

static wf_status run(const call_site *site, device *owner, const call_memory *memory)
{
    const size_t bytes = site->workspace_bytes;
    char *block = malloc(4 * bytes);
    if (!block)
        return error_out_of_memory();
    const call_memory host = {{block}, {block + bytes, block + 2 * bytes}, block + 3 * bytes};
    const wf_status status = run_through(site, owner, memory, &host);
    free(block);
    return status;
}

static wf_array pull_back(const call_pullback *through, int which)
{
    const wf_array g = through->cotangent, x = through->operands[which];
    const int64_t weight = through->options[0];
    return through->result == SUMS ? WF_EXPR("flip(cumulative_sum(flip(g, -1), axis=-1), -1)", g)
                                   : WF_EXPR("2 * weight * g[..., None] * x", weight, g, x);
}

static int follow_axis(const call_site *site, int result, int which, int axis)
{
    (void)result;
    return axis < site->operands[which].shape.rank - 1 ? axis : CALL_AXIS_WHOLE;
}

const call_descriptor toy_call = {.name = "toy",
                                  .summary = "a toy, by way of the host",
                                  .operand_count = 1,
                                  .result_count = 2,
                                  .find_results = find_results,
                                  .find_workspace = find_workspace,
                                  .print = print,
                                  .reference = reference,
                                  .run = run,
                                  .pull_back = pull_back,
                                  .follow_axis = follow_axis};
