#include "jit/profile.h"

#include "codegen/emit.h"

#include <inttypes.h>
#include <stdlib.h>

static profile_row *find_row(profile *table, uint64_t hash)
{
    for (int64_t i = table->count - 1; i >= 0; i--)
        if (table->rows[i].hash == hash)
            return &table->rows[i];
    return NULL;
}

static wf_status add_row(profile *table, uint64_t hash, const kernel *description, const char *call)
{
    if (table->count == table->capacity) {
        const int64_t capacity = 2 * table->capacity + 16;
        profile_row *rows = realloc(table->rows, (size_t)capacity * sizeof *rows);
        if (!rows)
            return error_out_of_memory();
        table->rows = rows;
        table->capacity = capacity;
    }
    profile_row row = {.hash = hash};
    text formula = {0};
    wf_status status = description ? emit_formula(description, "", &formula) : WF_OK;
    if (!description)
        text_append(&formula, call);
    if (status == WF_OK)
        status = text_finish(&formula, &row.formula);
    if (status == WF_OK)
        table->rows[table->count++] = row;
    text_free(&formula);
    return status;
}

wf_status profile_prepare(profile *table, uint64_t hash, const kernel *description,
                          const char *call)
{
    pthread_mutex_lock(&table->lock);
    const wf_status status =
        find_row(table, hash) ? WF_OK : add_row(table, hash, description, call);
    pthread_mutex_unlock(&table->lock);
    return status;
}

void profile_record(profile *table, uint64_t hash, int64_t nanoseconds, int64_t bytes)
{
    pthread_mutex_lock(&table->lock);
    profile_row *row = find_row(table, hash);
    if (row) {
        row->launches++;
        row->nanoseconds += nanoseconds;
        row->bytes += bytes;
    }
    pthread_mutex_unlock(&table->lock);
}

int64_t profile_count(profile *table)
{
    pthread_mutex_lock(&table->lock);
    const int64_t count = table->count;
    pthread_mutex_unlock(&table->lock);
    return count;
}

wf_status profile_read(profile *table, int64_t position, profile_row *row)
{
    wf_status status = WF_OK;
    pthread_mutex_lock(&table->lock);
    if (position >= 0 && position < table->count)
        *row = table->rows[position];
    else
        status =
            error_set(WF_ERROR_ARGUMENT, "there is no row %" PRId64 " in a profile of %" PRId64,
                      position, table->count);
    pthread_mutex_unlock(&table->lock);
    return status;
}

void profile_clear(profile *table)
{
    pthread_mutex_lock(&table->lock);
    for (int64_t i = 0; i < table->count; i++)
        free(table->rows[i].formula);
    free(table->rows);
    table->rows = NULL;
    table->count = table->capacity = 0;
    pthread_mutex_unlock(&table->lock);
}
