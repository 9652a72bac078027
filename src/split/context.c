/* A distributed context, and the table through which the layers below reach this one. */
#include "src/split/context.h"

#include "src/split/evaluate.h"
#include "src/split/layout.h"
#include "src/split/part.h"
#include "src/split/proxy.h"

static wf_status admit(node *fresh)
{
    return fresh->data ? part_admit_data(fresh) : layout_admit(fresh);
}

static node *local_node(const node *array)
{
    return array->data ? proxy_node(array->data) : NULL;
}

static wf_status agree(wf_context *context, wf_status status, uint64_t subject, const char *claim)
{
    return communicator_agree(communicator_of(context), status, subject, claim);
}

static bool all(wf_context *context, bool holds)
{
    return communicator_all(communicator_of(context), holds);
}

static int64_t count(const wf_context *context, wf_counter counter)
{
    const communicator *ranks = communicator_of(context);
    return counter == WF_COUNT_MESSAGES     ? ranks->messages
           : counter == WF_COUNT_BYTES_SENT ? ranks->bytes_sent
                                            : ranks->collectives;
}

static void close_context(wf_context *context)
{
    communicator *ranks = communicator_of(context);
    ranks->link.close(ranks->link.state);
    communicator_free(ranks);
}

static const context_hooks hooks = {.admit = admit,
                                    .free_layout = layout_free,
                                    .local_node = local_node,
                                    .create_failed = part_create_failed,
                                    .split_like = part_split_like,
                                    .check_axis = layout_check_axis,
                                    .check_join = layout_check_join,
                                    .check_read = layout_check_read,
                                    .evaluate_to_read = split_evaluate_to_read,
                                    .inspect = split_inspect,
                                    .agree = agree,
                                    .all = all,
                                    .count = count,
                                    .close = close_context};

wf_status split_open(wf_context *local, const transport *link, wf_context **opened)
{
    communicator *ranks;
    TRY(communicator_create(local, link, &ranks));
    const wf_status status = context_create(local->device, split_evaluate, opened);
    if (status != WF_OK) {
        communicator_free(ranks);
        return status;
    }
    (*opened)->local = local;
    (*opened)->hooks = &hooks;
    (*opened)->hooks_state = ranks;
    return WF_OK;
}
