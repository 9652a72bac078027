/* Scopes, and the handles that outlive them. */
#include "src/graph/scope.h"

#include "src/graph/array.h"
#include "src/graph/history.h"
#include "src/graph/operand.h"
#include "support/stack.h"
#include "support/thread.h"

#include <weft/evaluate.h>
#include <weft/lifetime.h>

typedef struct scope_mark {
    uint64_t serial;
    size_t first_temporary, first_assigned;
} scope_mark;

typedef STACK(wf_array, 32) array_stack;

typedef struct thread_scopes {
    uint64_t latest_serial;
    STACK(scope_mark, 8) marks;
    array_stack temporaries, assigned;
} thread_scopes;

static _Thread_local thread_scopes scopes;
static pthread_key_t exit_key;
static pthread_once_t exit_once = PTHREAD_ONCE_INIT;

/* The temporaries of scopes that a thread leaves open fall to their contexts. */
static void at_thread_exit(void *unused)
{
    (void)unused;
    STACK_FREE(scopes.marks);
    STACK_FREE(scopes.temporaries);
    STACK_FREE(scopes.assigned);
    scopes = (thread_scopes){0};
}

static void create_exit_key(void)
{
    pthread_key_create(&exit_key, at_thread_exit);
}

static void start_thread(thread_scopes *own)
{
    /* Each thread counts from its own base, so it never takes another's scope for one of its. */
    own->latest_serial = (uint64_t)thread_number() << 40;
    STACK_INIT(own->marks);
    STACK_INIT(own->temporaries);
    STACK_INIT(own->assigned);
    pthread_once(&exit_once, create_exit_key);
    pthread_setspecific(exit_key, own);
}

wf_scope wf_scope_begin(void)
{
    thread_scopes *own = &scopes;
    if (own->latest_serial == 0)
        start_thread(own);
    const scope_mark mark = {++own->latest_serial, own->temporaries.count, own->assigned.count};
    return (wf_scope){STACK_PUSH(own->marks, mark) ? mark.serial : 0};
}

/* Forgets the handles from `first` on that have ended, and the errors after the first. */
static void drop_ended(array_stack *list, size_t first)
{
    size_t kept = first;
    bool has_error = false;
    for (size_t at = first; at < list->count; at++) {
        const bool is_error = tag_kind_of(list->items[at]) == TAG_ERROR;
        if (is_error ? !has_error : handle_is_live(list->items[at]))
            list->items[kept++] = list->items[at];
        has_error |= is_error;
    }
    list->count = kept;
}

/* Makes room without growing for ever in a scope whose handles are released by hand. */
static bool make_room(array_stack *list, size_t first)
{
    if (list->count < list->capacity)
        return true;
    drop_ended(list, first);
    return STACK_RESERVE(*list, list->capacity / 2);
}

wf_array scope_adopt(holding owned)
{
    thread_scopes *own = &scopes;
    wf_array handle;
    const wf_status status = handle_create(owned, &handle);
    if (status != WF_OK)
        return array_error(status);
    if (own->marks.count == 0)
        return handle;
    if (!make_room(&own->temporaries, own->marks.items[own->marks.count - 1].first_temporary)) {
        handle_end(handle);
        return array_error(error_out_of_memory());
    }
    own->temporaries.items[own->temporaries.count++] = handle;
    return handle;
}

wf_array scope_adopt_node(wf_status status, node *made)
{
    if (status != WF_OK)
        return array_error(status);
    return scope_adopt((holding){.context = made->context, .array = made});
}

wf_array scope_create_node(wf_context *context, const node_fields *fields)
{
    node *made = NULL;
    const wf_status status = node_create(context, fields, &made);
    return scope_adopt_node(status, made);
}

/* Evaluates each context's share of the assigned handles together. Reorders them. */
static wf_status evaluate_assigned(wf_array *arrays, size_t count)
{
    wf_array failure = {0};
    while (count > 0) {
        const wf_context *context = NULL;
        size_t together = 0;
        for (size_t at = 0; at < count; at++) {
            const wf_array each = arrays[at];
            node *array = tag_kind_of(each) == TAG_HANDLE ? handle_node(each) : NULL;
            if (at == 0 && array)
                context = array->context;
            if (at == 0 || (array && array->context == context)) {
                arrays[at] = arrays[together];
                arrays[together++] = each;
            }
            node_release(array);
        }
        const wf_status status = wf_eval(together, arrays);
        if (status != WF_OK && tag_kind_of(failure) == TAG_NONE)
            failure = array_error(status);
        arrays += together;
        count -= together;
    }
    return tag_kind_of(failure) == TAG_NONE ? WF_OK : failure_report(failure);
}

static wf_status evaluate_from(array_stack *assigned, size_t first)
{
    /* Works on a copy, since a release callback may use scopes of its own meanwhile. */
    array_stack copy;
    STACK_INIT(copy);
    drop_ended(assigned, first);
    const bool copied = STACK_RESERVE(copy, assigned->count - first);
    for (size_t at = first; copied && at < assigned->count; at++)
        copy.items[copy.count++] = assigned->items[at];
    assigned->count = first;
    const wf_status status =
        copied ? evaluate_assigned(copy.items, copy.count) : error_out_of_memory();
    STACK_FREE(copy);
    return status;
}

wf_status wf_scope_end(wf_scope scope)
{
    thread_scopes *own = &scopes;
    size_t level = own->marks.count;
    while (level > 0 && own->marks.items[level - 1].serial != scope.serial)
        level--;
    if (level == 0 && scope.serial == 0)
        return error_set(WF_ERROR_MEMORY, "this scope is zero, or there was no memory to begin it");
    if (level == 0)
        return error_set(WF_ERROR_HANDLE, "this scope has already ended, or is another thread's");
    const scope_mark mark = own->marks.items[level - 1];

    /* Wrapped memory goes last, so that it is copied only if something still needs it then. */
    size_t loans_end = mark.first_temporary;
    for (size_t at = mark.first_temporary; at < own->temporaries.count; at++)
        if (!handle_end_unless_loan(own->temporaries.items[at]))
            own->temporaries.items[loans_end++] = own->temporaries.items[at];
    own->temporaries.count = loans_end;
    wf_status status = own->assigned.count > mark.first_assigned
                           ? evaluate_from(&own->assigned, mark.first_assigned)
                           : WF_OK;
    while (own->temporaries.count > mark.first_temporary)
        if (handle_end(own->temporaries.items[--own->temporaries.count]) == WF_ERROR_MEMORY)
            status = WF_ERROR_MEMORY;
    own->marks.count = level - 1;
    return status;
}

/* Gives a TAG_HANDLE's node. For anything else gives NULL, and leaves in `*array` what stands
 * for a new handle to it: itself, or an error. */
static node *node_to_share(wf_array *array)
{
    if (tag_kind_of(*array) != TAG_HANDLE)
        return NULL;
    node *shared = NULL;
    const wf_status status = operand_node("keep", *array, &shared);
    if (status != WF_OK)
        *array = array_error(status);
    return shared;
}

wf_array array_temporary(wf_array array)
{
    node *shared = node_to_share(&array);
    return shared ? scope_adopt_node(WF_OK, shared) : array;
}

wf_array wf_scope_return(wf_scope scope, wf_array array)
{
    node *shared = node_to_share(&array);
    /* A variable must not lose its history in the moment between its two handles. */
    const bool is_variable = shared && shared->role == ROLE_VARIABLE;
    if (is_variable)
        history_handle_began(shared);
    const wf_status status = wf_scope_end(scope);
    if (status != WF_OK && tag_kind_of(array) != TAG_ERROR)
        array = array_error(status);
    else if (shared)
        array = scope_adopt_node(WF_OK, is_variable ? node_retain(shared) : shared);
    if (is_variable)
        history_handle_ended(shared);
    if (is_variable || status != WF_OK)
        node_release(shared);
    return array;
}

static wf_array own_handle(wf_array array, handle_kind kind)
{
    node *shared = node_to_share(&array);
    if (!shared)
        return array;
    const bool is_variable = shared->role == ROLE_VARIABLE;
    wf_array owned;
    wf_status status =
        handle_create((holding){.context = shared->context, .array = shared, .kind = kind}, &owned);
    if (status == WF_OK && is_variable) {
        status = history_check_unbroken("keep", array);
        if (status != WF_OK)
            handle_end(owned);
    }
    return status == WF_OK ? owned : array_error(status);
}

wf_array wf_keep(wf_array array)
{
    return own_handle(array, HANDLE_KEPT);
}

wf_array wf_hold(wf_array array)
{
    return own_handle(array, HANDLE_HELD);
}

wf_status wf_release(wf_array array)
{
    const wf_status status = tag_kind_of(array) == TAG_HANDLE ? handle_end(array) : WF_OK;
    if (status == WF_ERROR_HANDLE)
        return error_set(WF_ERROR_HANDLE, "wf_release: this handle has already ended");
    return status;
}

wf_status wf_assign(wf_array *variable, wf_array array)
{
    if (!variable)
        return error_set(WF_ERROR_ARGUMENT, "wf_assign: the variable's address is NULL");
    const wf_array old = *variable, kept = wf_keep(array);
    *variable = kept;
    const bool lost_data = tag_kind_of(old) == TAG_HANDLE && handle_end(old) == WF_ERROR_MEMORY;

    /* Without room to note it, the array only stays lazy for longer. */
    thread_scopes *own = &scopes;
    const tag_kind kind = tag_kind_of(kept);
    if (own->marks.count > 0 && (kind == TAG_HANDLE || kind == TAG_ERROR) &&
        make_room(&own->assigned, own->marks.items[own->marks.count - 1].first_assigned))
        own->assigned.items[own->assigned.count++] = kept;
    return kind == TAG_ERROR ? failure_report(kept) : lost_data ? WF_ERROR_MEMORY : WF_OK;
}
