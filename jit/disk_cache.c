/* An entry is one file: a header, the whole key, then the binary. It is named by the key's hash,
 * and appears by rename. Entries are code, so only the user's own, which nobody else can write,
 * are believed. */
#include "jit/disk_cache.h"

#include "support/hash.h"
#include "support/library.h"
#include "support/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define ENTRY_SUFFIX ".weft"

enum {
    HASH_DIGITS = 16,
    NAME_BYTES = 64,
    LARGEST_ENTRY = 64 << 20,
    DEFAULT_CAP = 256 << 20,
    SWEEPS_PER_CAP = 64,
    FRESH_SECONDS = 3600
};

typedef struct entry_header {
    uint64_t key_bytes, binary_bytes, checksum;
} entry_header;

bool disk_cache_folder(char folder[PATH_MAX])
{
    const char *chosen = secure_getenv("WEFT_CACHE_DIR");
    const char *shared = environment_get("XDG_CACHE_HOME"), *home = environment_get("HOME");
    int length = 0;
    if (chosen)
        length = strcmp(chosen, "off") == 0 ? 0 : snprintf(folder, PATH_MAX, "%s", chosen);
    else if (shared && shared[0] == '/')
        length = snprintf(folder, PATH_MAX, "%s/weft", shared);
    else if (home)
        length = snprintf(folder, PATH_MAX, "%s/.cache/weft", home);
    return length > 0 && length < PATH_MAX;
}

static bool is_private(const struct stat *file)
{
    return file->st_uid == geteuid() && (file->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

/* A descriptor, or -1. */
static int open_folder(bool create)
{
    char path[PATH_MAX];
    if (!disk_cache_folder(path)) {
        errno = ENOENT;
        return -1;
    }
    if (create && access(path, F_OK) != 0)
        make_folders(path);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool disk_cache_is_usable(void)
{
    const int folder = open_folder(true);
    if (folder < 0)
        return false;
    const bool usable = faccessat(folder, ".", W_OK, 0) == 0;
    close(folder);
    return usable;
}

static uint64_t name_entry(const text *key, char name[NAME_BYTES])
{
    const uint64_t hash = hash_bytes(key->characters, key->length);
    snprintf(name, NAME_BYTES, "%016" PRIx64 ENTRY_SUFFIX, hash);
    return hash;
}

static bool decode(const char *contents, size_t length, const text *key, text *binary)
{
    entry_header header;
    if (length <= sizeof header + key->length)
        return false;
    memcpy(&header, contents, sizeof header);
    const char *payload = contents + sizeof header + key->length;
    const size_t payload_bytes = length - sizeof header - key->length;
    if (header.key_bytes != key->length || header.binary_bytes != payload_bytes ||
        memcmp(contents + sizeof header, key->characters, key->length) != 0 ||
        header.checksum != hash_bytes(payload, payload_bytes))
        return false;
    text_append_bytes(binary, payload, payload_bytes);
    return !binary->failed;
}

static bool read_entry(int file, const text *key, text *binary)
{
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || !is_private(&facts) ||
        facts.st_size <= 0 || facts.st_size > LARGEST_ENTRY)
        return false;
    const size_t length = (size_t)facts.st_size;
    char *contents = malloc(length);
    const bool found = contents && read(file, contents, length) == facts.st_size &&
                       decode(contents, length, key, binary);
    free(contents);
    /* Eviction goes by this date. */
    if (found && time(NULL) - facts.st_mtime > FRESH_SECONDS)
        futimens(file, NULL);
    return found;
}

bool disk_cache_read(const text *key, text *binary)
{
    const int folder = key->failed ? -1 : open_folder(false);
    if (folder < 0)
        return false;
    char name[NAME_BYTES];
    name_entry(key, name);
    const int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    close(folder);
    if (file < 0)
        return false;
    const bool found = read_entry(file, key, binary);
    close(file);
    return found;
}

typedef struct listed_entry {
    char name[NAME_BYTES];
    int64_t bytes, used;
} listed_entry;

typedef struct listing {
    listed_entry *entries;
    size_t count, capacity;
    int64_t bytes;
} listing;

/* True also of what an interrupted write left behind. */
static bool is_entry_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS && strlen(name) < NAME_BYTES &&
           strncmp(name + HASH_DIGITS, ENTRY_SUFFIX, strlen(ENTRY_SUFFIX)) == 0;
}

static bool list_entry(listing *list, const char *name, const struct stat *facts)
{
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 64;
        listed_entry *entries = realloc(list->entries, capacity * sizeof *entries);
        if (!entries)
            return false;
        list->entries = entries;
        list->capacity = capacity;
    }
    listed_entry *entry = &list->entries[list->count++];
    memcpy(entry->name, name, strlen(name) + 1);
    entry->bytes = facts->st_size;
    entry->used = (int64_t)facts->st_mtim.tv_sec * 1000 + facts->st_mtim.tv_nsec / 1000000;
    list->bytes += entry->bytes;
    return true;
}

static wf_status list_entries(DIR *folder, listing *list)
{
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct stat facts;
        if (is_entry_name(file->d_name) &&
            fstatat(dirfd(folder), file->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(facts.st_mode) && !list_entry(list, file->d_name, &facts))
            return error_out_of_memory();
    }
    return WF_OK;
}

static int compare_age(const void *left, const void *right)
{
    const listed_entry *first = left, *second = right;
    return (first->used < second->used) - (first->used > second->used);
}

static wf_status remove_oldest(DIR *folder, listing *list, int64_t kept_bytes)
{
    if (list->count == 0 || list->bytes <= kept_bytes)
        return WF_OK;
    qsort(list->entries, list->count, sizeof *list->entries, compare_age);
    while (list->count > 0 && list->bytes > kept_bytes) {
        const listed_entry *oldest = &list->entries[--list->count];
        if (unlinkat(dirfd(folder), oldest->name, 0) != 0 && errno != ENOENT)
            return error_set(WF_ERROR_FILE, "cannot remove %s from the disk cache: %s",
                             oldest->name, strerror(errno));
        list->bytes -= oldest->bytes;
    }
    return WF_OK;
}

/* Leaves at most `kept_bytes`, and says what is left. A missing folder is an empty cache. */
static wf_status sweep(int64_t kept_bytes, int64_t *entries, int64_t *bytes)
{
    char path[PATH_MAX];
    *entries = *bytes = 0;
    if (!disk_cache_folder(path))
        return WF_OK;
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT ? WF_OK
                               : error_set(WF_ERROR_FILE, "cannot read the disk cache %.2000s: %s",
                                           path, strerror(errno));
    listing list = {0};
    wf_status status = list_entries(folder, &list);
    if (status == WF_OK)
        status = remove_oldest(folder, &list, kept_bytes);
    *entries = (int64_t)list.count;
    *bytes = list.bytes;
    free(list.entries);
    closedir(folder);
    return status;
}

wf_status disk_cache_measure(int64_t *entries, int64_t *bytes)
{
    return sweep(INT64_MAX, entries, bytes);
}

wf_status disk_cache_clear(void)
{
    int64_t entries = 0, bytes = 0;
    return sweep(-1, &entries, &bytes);
}

/* Listing a full cache costs more than a compile. So a write sweeps with a chance in proportion
 * to its size, drawn from its hash: that needs no count shared between processes. */
static void enforce_cap(uint64_t hash, size_t written)
{
    const char *setting = environment_get("WEFT_CACHE_BYTES");
    int64_t cap = setting ? strtoll(setting, NULL, 10) : 0;
    cap = cap > 0 ? cap : DEFAULT_CAP;
    int64_t entries = 0, bytes = 0;
    if (hash % (uint64_t)(cap / SWEEPS_PER_CAP + 1) < written)
        (void)sweep(cap - cap / 8, &entries, &bytes);
}

static bool write_entry(int folder, const char *name, const text *key, const text *binary)
{
    const int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    entry_header header = {key->length, binary->length,
                           hash_bytes(binary->characters, binary->length)};
    const struct iovec parts[] = {{&header, sizeof header},
                                  {key->characters, key->length},
                                  {binary->characters, binary->length}};
    const bool whole =
        writev(file, parts, 3) == (ssize_t)(sizeof header + key->length + binary->length);
    return close(file) == 0 && whole;
}

void disk_cache_write(const text *key, const text *binary)
{
    const size_t bytes = sizeof(entry_header) + key->length + binary->length;
    if (key->failed || binary->failed || binary->length == 0 || bytes > LARGEST_ENTRY)
        return;
    const int folder = open_folder(true);
    if (folder < 0)
        return;
    char name[NAME_BYTES], draft[2 * NAME_BYTES];
    const uint64_t hash = name_entry(key, name);
    snprintf(draft, sizeof draft, "%s.%x.%" PRIx64, name, (unsigned)gettid(),
             (uint64_t)clock_nanoseconds());
    if (write_entry(folder, draft, key, binary) && renameat(folder, draft, folder, name) == 0)
        enforce_cap(hash, bytes);
    else
        unlinkat(folder, draft, 0);
    close(folder);
}
