/* A .npz file is a zip archive of .npy files. */
#include "input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { FIRST_ROOM = 1 << 16 };

static size_t stem_length(const char *name)
{
    const size_t length = strlen(name);
    return length >= 4 && strcmp(name + length - 4, ".npy") == 0 ? length - 4 : length;
}

static const char *name_at(zip_t *archive, zip_int64_t index)
{
    const char *name = zip_get_name(archive, (zip_uint64_t)index, 0);
    return name ? name : "";
}

static void list_members(zip_t *archive)
{
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); index++) {
        const char *name = name_at(archive, index);
        fputs("  ", report_stream());
        for (size_t at = 0, length = stem_length(name); at < length; at++)
            fputc((unsigned char)name[at] < ' ' ? '?' : name[at], report_stream());
        fputc('\n', report_stream());
    }
}

static outcome find_member(zip_t *archive, const char *path, const char *member, zip_int64_t *index)
{
    const zip_int64_t count = zip_get_num_entries(archive, 0);
    for (*index = 0; *index < count; ++*index) {
        const char *name = name_at(archive, *index);
        if (member ? stem_length(name) == stem_length(member) &&
                         strncmp(name, member, stem_length(member)) == 0
                   : count == 1)
            return SUCCEEDED;
    }
    if (count == 0)
        return report_failure("%s holds no arrays", path);
    if (member)
        report_line("%s has no array '%s'; it holds:", path, member);
    else
        report_line("%s holds several arrays; add :NAME to pick one of:", path);
    list_members(archive);
    return FAILED;
}

/* Memory grows with the data that arrives, not with the size that the archive claims. */
static outcome read_all(zip_file_t *file, const char *path, char **contents, size_t *bytes)
{
    for (size_t room = 0;;) {
        if (*bytes == room) {
            room = room ? 2 * room : FIRST_ROOM;
            char *grown = realloc(*contents, room);
            if (!grown)
                return report_failure("cannot load %s: out of memory", path);
            *contents = grown;
        }
        const zip_int64_t arrived = zip_fread(file, *contents + *bytes, room - *bytes);
        if (arrived <= 0)
            return arrived == 0
                       ? SUCCEEDED
                       : report_failure("cannot load %s: %s", path, zip_file_strerror(file));
        *bytes += (size_t)arrived;
    }
}

static outcome load_member(wf_context *context, zip_t *archive, const char *path,
                           const char *member, wf_array *array)
{
    zip_int64_t index;
    REQUIRE(find_member(archive, path, member, &index));
    zip_file_t *file = zip_fopen_index(archive, (zip_uint64_t)index, 0);
    if (!file)
        return report_failure("cannot load %s: %s", path, zip_strerror(archive));
    char *contents = NULL;
    size_t bytes = 0;
    outcome loaded = read_all(file, path, &contents, &bytes);
    if (loaded == SUCCEEDED) {
        *array = wf_load_npy_memory(context, contents, bytes);
        if (wf_check(*array) != WF_OK)
            loaded = report_failure("%s: %s", path, wf_last_error());
    }
    free(contents);
    zip_fclose(file);
    return loaded;
}

outcome input_npz(wf_context *context, const char *path, const char *member, wf_array *array)
{
    int code;
    zip_t *archive = zip_open(path, ZIP_RDONLY, &code);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        report_line("cannot load %s: %s", path, zip_error_strerror(&error));
        zip_error_fini(&error);
        return FAILED;
    }
    const outcome loaded = load_member(context, archive, path, member, array);
    zip_discard(archive);
    return loaded;
}
