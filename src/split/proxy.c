#include "src/split/proxy.h"

#include "src/graph/array.h"
#include "src/graph/operand.h"
#include "src/graph/scope.h"

#include <stdlib.h>

/* What a proxy's `memory` points to. A proxy with no memory stands for a lack of host memory. */
typedef struct local_part {
    node *local;
    wf_array failure;
} local_part;

static void free_local_part(void *held)
{
    node_release(((local_part *)held)->local);
    free(held);
}

buffer *proxy_create(communicator *ranks, wf_array local)
{
    local_part *held = calloc(1, sizeof *held);
    buffer *proxy = NULL;
    if (!held ||
        buffer_borrow(ranks->local->device, held, 0, free_local_part, held, &proxy) != WF_OK) {
        free(held);
        communicator_defer(ranks, error_out_of_memory());
        return buffer_retain(ranks->empty);
    }
    const wf_status status = operand_node("split", local, &held->local);
    if (status != WF_OK)
        held->failure = array_error(status);
    communicator_defer(ranks, status);
    return proxy;
}

node *proxy_node(const buffer *proxy)
{
    const local_part *held = proxy->memory;
    return held ? held->local : NULL;
}

wf_array proxy_array(const buffer *proxy)
{
    const local_part *held = proxy->memory;
    if (!held)
        return array_error(error_out_of_memory());
    return held->local ? scope_adopt_node(WF_OK, node_retain(held->local)) : held->failure;
}
