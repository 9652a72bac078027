/* A distributed context, and the table through which the layers below reach this one. */
#include "src/split/context.h"

#include "src/split/evaluate.h"
#include "src/split/part.h"
#include "src/split/proxy.h"
#include "src/split/share.h"

static wf_status admit(node *fresh)
{
    return fresh->kind == NODE_BUFFER ? part_admit_data(fresh) : share_admit(fresh);
}

static node *local_node(const node *array)
{
    return array->data ? proxy_node(array->data) : NULL;
}

static wf_status agree(wf_context *context, wf_status status, uint64_t subject, const char *claim)
{
    return ranks_agree(ranks_of(context), status, subject, claim);
}

static bool all(wf_context *context, bool holds)
{
    return ranks_all(ranks_of(context), holds);
}

static int64_t count(const wf_context *context, wf_counter counter)
{
    const ranks *team = ranks_of(context);
    return counter == WF_COUNT_MESSAGES     ? team->messages
           : counter == WF_COUNT_BYTES_SENT ? team->bytes_sent
                                            : team->collectives;
}

static void close_context(wf_context *context)
{
    ranks *team = ranks_of(context);
    team->link.close(team->link.state);
    ranks_free(team);
}

static const context_hooks hooks = {.admit = admit,
                                    .free_layout = share_free,
                                    .local_node = local_node,
                                    .create_failed = part_create_failed,
                                    .split_like = part_split_like,
                                    .check_axis = share_check_axis,
                                    .check_join = share_check_join,
                                    .check_read = share_check_read,
                                    .evaluate_to_read = split_evaluate_to_read,
                                    .inspect = split_inspect,
                                    .agree = agree,
                                    .all = all,
                                    .count = count,
                                    .close = close_context};

wf_status split_open(wf_context *local, const transport *link, wf_context **opened)
{
    ranks *team;
    TRY(ranks_create(local, link, &team));
    const wf_status status = context_create(local->device, split_evaluate, opened);
    if (status != WF_OK) {
        ranks_free(team);
        return status;
    }
    (*opened)->local = local;
    (*opened)->hooks = &hooks;
    (*opened)->hooks_state = team;
    return WF_OK;
}
