/* A bounded map from bytes to shared items, which drops the least recently used. Keys are
 * compared in full. Safe to use from several threads. */
#ifndef WEFT_SUPPORT_CACHE_H
#define WEFT_SUPPORT_CACHE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* The first member of whatever is cached. The item owns the memory that `key` points to. */
typedef struct cache_item {
    atomic_int references;
    void (*destroy)(struct cache_item *item);
    const void *key;
    size_t key_bytes;
    size_t weight; /* its share of the cache's capacity */
    uint64_t hash;
    struct cache_item *chain, *newer, *older;
} cache_item;

enum { CACHE_BUCKETS = 1024 };

typedef struct cache {
    pthread_mutex_t lock;
    size_t capacity, weight;
    cache_item *newest, *oldest;
    cache_item *buckets[CACHE_BUCKETS];
} cache;

/* Of a table that is all zero. */
void cache_init(cache *table, size_t capacity);

/* Gives the caller the item's one reference. */
void cache_item_init(cache_item *item, const void *key, size_t key_bytes, size_t weight,
                     void (*destroy)(cache_item *item));
void cache_item_release(cache_item *item);

/* A new reference, or NULL. */
cache_item *cache_find(cache *table, const void *key, size_t key_bytes);

/* Takes its own reference, unless the key is there already. Never fails. */
void cache_insert(cache *table, cache_item *item);

/* Drops every item; those still in use live on until they are released. */
void cache_clear(cache *table);

#endif
