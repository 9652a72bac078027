#include "src/graph/loan.h"

#include "src/graph/shape.h"

#include <stdlib.h>

struct loan {
    loan *next, **link; /* `link` points at this one */
    node *source;
    const void *memory;
};

wf_status loan_begin(node *source, const void *memory, loan **begun)
{
    wf_context *context = source->context;
    loan *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return error_out_of_memory();
    pthread_mutex_lock(&context->lock);
    *fresh = (loan){context->loans, &context->loans, source, memory};
    if (fresh->next)
        fresh->next->link = &fresh->next;
    context->loans = fresh;
    pthread_mutex_unlock(&context->lock);
    *begun = fresh;
    return WF_OK;
}

static void mark_lost(node *source, wf_status why)
{
    if (source->lost != WF_OK)
        return;
    source->lost = why;
    atomic_fetch_add(&source->context->lost_nodes, 1);
}

/* Gives the node a copy, and waits for the evaluations that are reading the original. */
static void detach(node *source, const void *memory)
{
    wf_context *context = source->context;
    buffer *copy = NULL;
    wf_status status = buffer_create(context->device, node_bytes(source), &copy);
    if (status == WF_OK)
        status = buffer_upload(copy, memory);

    pthread_mutex_lock(&context->lock);
    buffer *borrowed = source->data;
    source->data = copy;
    if (status != WF_OK)
        mark_lost(source, WF_ERROR_MEMORY);
    while (atomic_load(&borrowed->references) > 1)
        pthread_cond_wait(&context->evaluation_ended, &context->lock);
    pthread_mutex_unlock(&context->lock);
    buffer_release(borrowed);
}

void loan_end(loan *ending)
{
    node *source = ending->source;
    pthread_mutex_lock(&source->context->lock);
    *ending->link = ending->next;
    if (ending->next)
        ending->next->link = ending->link;
    const bool needed = atomic_load(&source->references) > 1 && source->lost == WF_OK &&
                        source->data->memory == ending->memory;
    pthread_mutex_unlock(&source->context->lock);
    if (needed && device_shares_host_memory(source->context->device))
        detach(source, ending->memory);
    free(ending);
}

static bool visit_overlapping(wf_context *context, const void *memory, size_t bytes, bool spoil)
{
    bool found = false;
    pthread_mutex_lock(&context->lock);
    for (const loan *each = context->loans; each; each = each->next) {
        if (!memory_overlaps(each->memory, node_bytes(each->source), memory, bytes))
            continue;
        found = true;
        if (spoil)
            mark_lost(each->source, WF_ERROR_HANDLE);
    }
    pthread_mutex_unlock(&context->lock);
    return found;
}

bool loans_overlap(wf_context *context, const void *memory, size_t bytes)
{
    return visit_overlapping(context, memory, bytes, false);
}

void loans_overwritten(wf_context *context, const void *memory, size_t bytes)
{
    visit_overlapping(context, memory, bytes, true);
}

wf_status loan_report_loss(const node *source)
{
    error_format("this needs a wrapped %s array of shape %s, but %s", wf_dtype_name(source->dtype),
                 SHAPE_TEXT(source->rank, source->extents),
                 source->lost == WF_ERROR_MEMORY
                     ? "there was no memory to copy it when its handle ended"
                     : "wf_read has overwritten that memory; wrap it again");
    return source->lost == WF_ERROR_MEMORY ? WF_ERROR_MEMORY : WF_ERROR_HANDLE;
}
