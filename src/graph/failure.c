/* Error arrays. They own nothing, so they need no context and no release: each names one of the
 * latest distinct messages, which the whole process shares. */
#include "src/graph/array.h"
#include "src/graph/tag.h"
#include "support/error.h"
#include "support/hash.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t latest_serial;
static struct message {
    uint64_t serial, hash;
    char *text;
} messages[REMEMBERED];

/* 0 if there is no memory for it. */
static uint64_t remember(const char *text)
{
    const uint64_t hash = hash_bytes(text, strlen(text));
    /* Only the newer half is reused, so that no fresh error is about to be forgotten. */
    for (uint64_t serial = latest_serial; serial > 0 && latest_serial - serial < REMEMBERED / 2;
         serial--) {
        const struct message *known = &messages[serial % REMEMBERED];
        if (known->hash == hash && strcmp(known->text, text) == 0)
            return serial;
    }
    char *copy = strdup(text);
    if (!copy)
        return 0;
    struct message *oldest = &messages[++latest_serial % REMEMBERED];
    free(oldest->text);
    *oldest = (struct message){latest_serial, hash, copy};
    return latest_serial;
}

wf_array array_error(wf_status status)
{
    pthread_mutex_lock(&lock);
    const uint64_t serial = remember(wf_last_error());
    pthread_mutex_unlock(&lock);
    return tag_make(TAG_ERROR, 0, serial ? status : WF_ERROR_MEMORY, serial);
}

wf_status failure_report(wf_array error)
{
    if (error.bits == 0)
        return error_out_of_memory();
    pthread_mutex_lock(&lock);
    const struct message *known = &messages[error.bits % REMEMBERED];
    error_format("%s", known->serial == error.bits
                           ? known->text
                           : "an old error, whose message thousands of later ones have displaced");
    pthread_mutex_unlock(&lock);
    const uint32_t status = tag_detail(error);
    return status > WF_OK && status <= WF_ERROR_SPLIT ? (wf_status)status : WF_ERROR_HANDLE;
}

wf_array array_rename_failure(const char *caller, wf_array result, size_t count,
                              const wf_array *inputs)
{
    if (tag_kind_of(result) != TAG_ERROR)
        return result;
    for (size_t at = 0; at < count; at++)
        if (tag_kind_of(inputs[at]) == TAG_ERROR)
            return result;
    const wf_status status = failure_report(result);
    error_rename(caller, strlen(caller));
    return array_error(status);
}

wf_array array_rename_refusal(const char *caller, wf_array result)
{
    if (tag_kind_of(result) != TAG_ERROR || tag_detail(result) != WF_ERROR_SPLIT)
        return result;
    (void)failure_report(result);
    const char *reason = strstr(wf_last_error(), ", and ");
    if (!reason)
        return result;
    return array_error(
        error_set(WF_ERROR_SPLIT, "%s: an operand is split between the ranks%s", caller, reason));
}

wf_array wf_fail(const char *message)
{
    return array_error(error_set(WF_ERROR_USER, "%s", message ? message : "failed"));
}
