#include "support/cache.h"

#include "support/hash.h"
#include "support/thread.h"

#include <string.h>

void cache_init(cache *table, size_t capacity)
{
    table->lock = (pthread_mutex_t)BRIEF_LOCK_INITIALIZER;
    table->capacity = capacity;
}

void cache_item_init(cache_item *item, const void *key, size_t key_bytes, size_t weight,
                     void (*destroy)(cache_item *item))
{
    *item = (cache_item){.references = 1,
                         .destroy = destroy,
                         .key = key,
                         .key_bytes = key_bytes,
                         .weight = weight,
                         .hash = hash_bytes(key, key_bytes)};
}

void cache_item_release(cache_item *item)
{
    if (item && atomic_fetch_sub(&item->references, 1) == 1)
        item->destroy(item);
}

/* The link that holds the key's item, or the NULL at the end of its chain. */
static cache_item **link_to(cache *table, uint64_t hash, const void *key, size_t key_bytes)
{
    cache_item **link = &table->buckets[hash % CACHE_BUCKETS];
    while (*link && ((*link)->hash != hash || (*link)->key_bytes != key_bytes ||
                     memcmp((*link)->key, key, key_bytes) != 0))
        link = &(*link)->chain;
    return link;
}

static void leave_order(cache *table, cache_item *item)
{
    *(item->newer ? &item->newer->older : &table->newest) = item->older;
    *(item->older ? &item->older->newer : &table->oldest) = item->newer;
}

static void become_newest(cache *table, cache_item *item)
{
    item->newer = NULL;
    item->older = table->newest;
    *(table->newest ? &table->newest->newer : &table->oldest) = item;
    table->newest = item;
}

/* Called with the lock, which it gives up before it destroys anything. */
static void shrink_and_unlock(cache *table, size_t weight, const cache_item *spared)
{
    cache_item *dropped = NULL;
    while (table->oldest && table->oldest != spared && (table->weight > weight || !spared)) {
        cache_item *item = table->oldest;
        leave_order(table, item);
        *link_to(table, item->hash, item->key, item->key_bytes) = item->chain;
        table->weight -= item->weight;
        item->chain = dropped;
        dropped = item;
    }
    pthread_mutex_unlock(&table->lock);
    for (cache_item *next; dropped; dropped = next) {
        next = dropped->chain;
        cache_item_release(dropped);
    }
}

cache_item *cache_find(cache *table, const void *key, size_t key_bytes)
{
    const uint64_t hash = hash_bytes(key, key_bytes);
    pthread_mutex_lock(&table->lock);
    cache_item *item = *link_to(table, hash, key, key_bytes);
    if (item) {
        atomic_fetch_add(&item->references, 1);
        leave_order(table, item);
        become_newest(table, item);
    }
    pthread_mutex_unlock(&table->lock);
    return item;
}

void cache_insert(cache *table, cache_item *item)
{
    pthread_mutex_lock(&table->lock);
    cache_item **link = link_to(table, item->hash, item->key, item->key_bytes);
    if (!*link) {
        atomic_fetch_add(&item->references, 1);
        item->chain = NULL;
        *link = item;
        table->weight += item->weight;
        become_newest(table, item);
    }
    shrink_and_unlock(table, table->capacity, item);
}

void cache_clear(cache *table)
{
    pthread_mutex_lock(&table->lock);
    shrink_and_unlock(table, 0, NULL);
}
