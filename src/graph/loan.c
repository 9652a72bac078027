#include "src/graph/loan.h"

#include "src/graph/shape.h"

#include <stdlib.h>

/* A loan no longer than this is listed by the page that it begins in. */
enum { PAGE_BYTES = 8192 };

struct loan {
    loan *next, **link; /* `link` points at this one */
    loan_list *list;
    node *source;
    const void *memory;
};

wf_status loan_begin(node *source, const void *memory, loan **begun)
{
    loan *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return error_out_of_memory();
    loan_list *list =
        &source->context
             ->loans[node_bytes(source) > PAGE_BYTES ? LOAN_LISTS
                                                     : (uintptr_t)memory / PAGE_BYTES % LOAN_LISTS];
    pthread_mutex_lock(&list->lock);
    *fresh = (loan){list->first, &list->first, list, source, memory};
    if (fresh->next)
        fresh->next->link = &fresh->next;
    list->first = fresh;
    atomic_store_explicit(&list->is_used, true, memory_order_relaxed);
    pthread_mutex_unlock(&list->lock);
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

static bool is_unshared(const void *borrowed)
{
    return atomic_load(&((const buffer *)borrowed)->references) == 1;
}

/* Gives the node a copy, and waits for the evaluations that are reading the original. */
static wf_status detach(node *source, const void *memory)
{
    wf_context *context = source->context;
    buffer *copy = NULL;
    wf_status status = buffer_create(context->device, node_bytes(source), &copy);
    if (status == WF_OK)
        status = buffer_upload(copy, memory);

    stripes_lock(&context->graph, source->stripe);
    buffer *borrowed = source->data;
    source->data = copy;
    if (status != WF_OK)
        mark_lost(source, WF_ERROR_MEMORY);
    stripes_unlock(&context->graph, source->stripe);
    while (!is_unshared(borrowed))
        stripes_sleep(&context->graph, 0, is_unshared, borrowed);
    buffer_release(borrowed);
    if (status == WF_OK)
        return WF_OK;
    return error_set(WF_ERROR_MEMORY,
                     "the handle of a wrapped %s array of shape %s has ended, but the unevaluated "
                     "arrays that need its data are lost, since it could not be copied: %s",
                     wf_dtype_name(source->dtype), SHAPE_TEXT(source->rank, source->extents),
                     wf_last_error());
}

wf_status loan_end(loan *ending, const node *wrapped)
{
    node *source = ending->source;
    loan_list *list = ending->list;
    pthread_mutex_lock(&list->lock);
    *ending->link = ending->next;
    if (ending->next)
        ending->next->link = ending->link;
    atomic_store_explicit(&list->is_used, list->first != NULL, memory_order_relaxed);
    pthread_mutex_unlock(&list->lock);
    /* Once it is unlisted, only this thread changes the source's data or loses it. */
    const bool is_used =
        atomic_load(&wrapped->references) > 1 || atomic_load(&source->references) > 1;
    const bool needed = is_used && source->lost == WF_OK && source->data->memory == ending->memory;
    const void *memory = ending->memory;
    free(ending);
    if (!needed || !device_shares_host_memory(source->context->device))
        return WF_OK;
    const wf_status status = detach(source, memory);
    /* Ranks report a loss together, when the array is next needed. */
    return wrapped->context->hooks ? WF_OK : status;
}

static bool visit_list(loan_list *list, const void *memory, size_t bytes, bool spoil)
{
    if (!atomic_load_explicit(&list->is_used, memory_order_relaxed))
        return false;
    bool found = false;
    pthread_mutex_lock(&list->lock);
    for (const loan *each = list->first; each; each = each->next) {
        node *source = each->source;
        if (!memory_overlaps(each->memory, node_bytes(source), memory, bytes))
            continue;
        found = true;
        if (spoil) {
            stripes_lock(&source->context->graph, source->stripe);
            mark_lost(source, WF_ERROR_HANDLE);
            stripes_unlock(&source->context->graph, source->stripe);
        }
    }
    pthread_mutex_unlock(&list->lock);
    return found;
}

static bool visit_overlapping(wf_context *context, const void *memory, size_t bytes, bool spoil)
{
    bool found = visit_list(&context->loans[LOAN_LISTS], memory, bytes, spoil);
    const uintptr_t first = (uintptr_t)memory / PAGE_BYTES - 1;
    const uintptr_t pages = ((uintptr_t)memory + bytes) / PAGE_BYTES - first + 1;
    for (uintptr_t page = 0; page < pages && page < LOAN_LISTS; page++)
        found |= visit_list(&context->loans[(first + page) % LOAN_LISTS], memory, bytes, spoil);
    return found;
}

bool loans_overlap(wf_context *context, const void *memory, size_t bytes)
{
    return visit_overlapping(context->local, memory, bytes, false);
}

void loans_overwritten(wf_context *context, const void *memory, size_t bytes)
{
    visit_overlapping(context->local, memory, bytes, true);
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
