/* Whatever an entry of the disk cache holds, it is a hit only if it is exactly what Weft would
 * have written for that key. */
#include "jit/disk_cache.h"
#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 8 };

static text text_of(const void *bytes, size_t length)
{
    text made = {0};
    text_append_bytes(&made, bytes, length);
    return made;
}

static bool holds(const text *found, const void *bytes, size_t length)
{
    return found->length == length && memcmp(text_view(found), bytes, length) == 0;
}

static text read_file(const char *path)
{
    text contents = {0};
    char block[4096];
    FILE *file = fopen(path, "rb");
    require(file);
    for (size_t bytes; (bytes = fread(block, 1, sizeof block, file)) > 0;)
        text_append_bytes(&contents, block, bytes);
    fclose(file);
    return contents;
}

/* One changed bit, or one byte less, makes a true entry a miss. */
static void damage(const char *path, const text *key, size_t place)
{
    text entry = read_file(path), binary = {0};
    require(entry.length > 0);
    fuzz_write_file(path, entry.characters, place % entry.length);
    require(!disk_cache_read(key, &binary));
    ((unsigned char *)entry.characters)[place / 8 % entry.length] ^= 1U << place % 8;
    fuzz_write_file(path, entry.characters, entry.length);
    require(!disk_cache_read(key, &binary) && binary.length == 0);
    text_free(&entry);
}

static void replace(const char *path, const text *key, const uint8_t *data, size_t size)
{
    text binary = {0};
    fuzz_write_file(path, data, size);
    if (disk_cache_read(key, &binary)) {
        disk_cache_write(key, &binary);
        text entry = read_file(path);
        require(holds(&entry, data, size));
        text_free(&entry);
    }
    text_free(&binary);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    char *folder = fuzz_scratch_path("cache"), *pattern = fuzz_scratch_path("cache/*");
    setenv("WEFT_CACHE_DIR", folder, 1);
    text key = text_of("abcdefgh", 1 + data[0] % LONGEST_KEY), written = text_of(data, size);
    text binary = {0};
    disk_cache_write(&key, &written);
    require(disk_cache_read(&key, &binary) && holds(&binary, data, size));

    glob_t files;
    require(glob(pattern, 0, NULL, &files) == 0 && files.gl_pathc == 1);
    damage(files.gl_pathv[0], &key, (size_t)data[size - 2] << 8 | data[size - 1]);
    replace(files.gl_pathv[0], &key, data, size);
    int64_t entries, bytes;
    require(wf_cache_size(&entries, &bytes) == WF_OK && entries == 1 && bytes == (int64_t)size);
    require(wf_cache_clear() == WF_OK);

    globfree(&files);
    text_free(&key);
    text_free(&written);
    text_free(&binary);
    free(pattern);
    free(folder);
    return 0;
}
