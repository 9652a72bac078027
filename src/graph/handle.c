#include "src/graph/handle.h"

#include "src/graph/history.h"
#include "src/graph/loan.h"

#include <sched.h>
#include <stdlib.h>

enum {
    BATCH = 256, /* slots move between threads in batches, so that threads seldom meet */
    PAGE_SLOTS = 4096,
    MAX_PAGES = 65536
};

/* A slot's state is its generation times GENERATION, plus these. */
enum { LOCKED = 1, LIVE = 2, GENERATION = 4 };

typedef struct slot {
    _Atomic uint64_t state;
    holding owned;
    uint32_t next_free; /* a slot's number plus one, as in every list here; 0 ends a list */
} slot;

typedef struct free_list {
    uint32_t first, count;
} free_list;

static _Atomic(slot *) pages[MAX_PAGES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t page_count;
static free_list shared_slots;
static _Thread_local free_list own_slots;
static _Thread_local bool watching_exit;
static pthread_key_t exit_key;
static pthread_once_t exit_once = PTHREAD_ONCE_INIT;

static slot *slot_at(uint32_t number)
{
    if (number / PAGE_SLOTS >= MAX_PAGES)
        return NULL;
    slot *page = atomic_load_explicit(&pages[number / PAGE_SLOTS], memory_order_acquire);
    return page ? page + number % PAGE_SLOTS : NULL;
}

static void push_free(free_list *list, uint32_t number)
{
    slot_at(number)->next_free = list->first;
    *list = (free_list){number + 1, list->count + 1};
}

static uint32_t pop_free(free_list *list)
{
    const uint32_t number = list->first - 1;
    *list = (free_list){slot_at(number)->next_free, list->count - 1};
    return number;
}

static void give_back(uint32_t count)
{
    pthread_mutex_lock(&lock);
    while (count-- > 0)
        push_free(&shared_slots, pop_free(&own_slots));
    pthread_mutex_unlock(&lock);
}

static void at_thread_exit(void *unused)
{
    (void)unused;
    watching_exit = false;
    give_back(own_slots.count);
}

static void create_exit_key(void)
{
    pthread_key_create(&exit_key, at_thread_exit);
}

static void watch_exit(void)
{
    if (watching_exit)
        return;
    pthread_once(&exit_once, create_exit_key);
    watching_exit = pthread_setspecific(exit_key, &own_slots) == 0;
}

static wf_status add_page(void)
{
    if (page_count == MAX_PAGES)
        return error_set(WF_ERROR_LIMIT, "past the limit of 2^28 live handles; end some scopes");
    slot *page = calloc(PAGE_SLOTS, sizeof *page);
    if (!page)
        return error_out_of_memory();
    atomic_store_explicit(&pages[page_count++], page, memory_order_release);
    for (uint32_t back = 1; back <= PAGE_SLOTS; back++)
        push_free(&shared_slots, page_count * PAGE_SLOTS - back);
    return WF_OK;
}

static wf_status take_batch(void)
{
    watch_exit();
    pthread_mutex_lock(&lock);
    const wf_status status = shared_slots.count > 0 ? WF_OK : add_page();
    while (shared_slots.count > 0 && own_slots.count < BATCH)
        push_free(&own_slots, pop_free(&shared_slots));
    pthread_mutex_unlock(&lock);
    return status;
}

static wf_status give_up(holding owned)
{
    if (owned.array)
        atomic_fetch_sub_explicit(&owned.array->handles[owned.kind], 1, memory_order_relaxed);
    if (owned.array && owned.array->role == ROLE_VARIABLE)
        history_handle_ended(owned.array);
    const wf_status status = owned.loan ? loan_end(owned.loan, owned.array) : WF_OK;
    node_release(owned.array);
    free(owned.string);
    return status;
}

wf_status handle_create(holding owned, wf_array *handle)
{
    if (owned.array)
        atomic_fetch_add_explicit(&owned.array->handles[owned.kind], 1, memory_order_relaxed);
    if (owned.array && owned.array->role == ROLE_VARIABLE)
        history_handle_began(owned.array);
    const wf_status status = own_slots.count > 0 ? WF_OK : take_batch();
    if (status != WF_OK) {
        give_up(owned);
        return status;
    }
    const uint32_t number = pop_free(&own_slots);
    slot *fresh = slot_at(number);
    const uint64_t state =
        atomic_load_explicit(&fresh->state, memory_order_relaxed) + GENERATION + LIVE;
    fresh->owned = owned;
    atomic_store_explicit(&fresh->state, state, memory_order_release);
    *handle = tag_make(TAG_HANDLE, 0, number, state);
    return WF_OK;
}

/* NULL if the handle has ended. */
static slot *lock_slot(wf_array handle)
{
    slot *found = slot_at(tag_detail(handle));
    if (!found || handle.bits % GENERATION != LIVE)
        return NULL;
    for (;;) {
        uint64_t seen = handle.bits;
        if (atomic_compare_exchange_strong_explicit(&found->state, &seen, handle.bits + LOCKED,
                                                    memory_order_acquire, memory_order_relaxed))
            return found;
        if (seen != handle.bits + LOCKED)
            return NULL;
        sched_yield();
    }
}

static void unlock_slot(slot *locked, uint64_t state)
{
    atomic_store_explicit(&locked->state, state, memory_order_release);
}

node *handle_node(wf_array handle)
{
    slot *found = lock_slot(handle);
    if (!found)
        return NULL;
    node *array = found->owned.array ? node_retain(found->owned.array) : NULL;
    unlock_slot(found, handle.bits);
    return array;
}

bool handle_is_live(wf_array handle)
{
    const slot *found = slot_at(tag_detail(handle));
    return found && (atomic_load(&found->state) | LOCKED) == (handle.bits | LOCKED);
}

static wf_status end_locked(slot *locked, wf_array handle)
{
    const holding owned = locked->owned;
    locked->owned = (holding){0};
    unlock_slot(locked, handle.bits - LIVE);
    watch_exit();
    push_free(&own_slots, tag_detail(handle));
    if (own_slots.count > 2 * BATCH)
        give_back(BATCH);
    return give_up(owned);
}

wf_status handle_end(wf_array handle)
{
    slot *found = lock_slot(handle);
    return found ? end_locked(found, handle) : WF_ERROR_HANDLE;
}

bool handle_end_unless_loan(wf_array handle)
{
    slot *found = lock_slot(handle);
    const bool spared = found && found->owned.loan;
    if (spared)
        unlock_slot(found, handle.bits);
    else if (found)
        end_locked(found, handle);
    return !spared;
}

bool handle_next(const wf_context *context, uint32_t *cursor, wf_array *handle)
{
    for (slot *candidate; (candidate = slot_at(*cursor));) {
        const uint64_t state = atomic_load(&candidate->state) & ~(uint64_t)LOCKED;
        *handle = tag_make(TAG_HANDLE, 0, (*cursor)++, state);
        if (!lock_slot(*handle))
            continue;
        const bool belongs = candidate->owned.context == context;
        unlock_slot(candidate, state);
        if (belongs)
            return true;
    }
    return false;
}
