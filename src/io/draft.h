/* Replacing a file whole or not at all: the new one is written beside it, and then renamed.
 * Each function gives 0 or an errno. */
#ifndef WEFT_SRC_IO_DRAFT_H
#define WEFT_SRC_IO_DRAFT_H

#include <limits.h>
#include <stdbool.h>

typedef struct draft {
    char path[PATH_MAX], target[PATH_MAX];
    int descriptor; /* open for writing; the caller closes it */
    bool replaces;  /* there is an older file, so the new one must reach the disk first */
    bool is_direct; /* a pipe or a device, which is written as it is */
} draft;

int draft_begin(const char *path, draft *begun);

/* Puts the draft in its place, or removes it if `failure` is not 0. */
int draft_finish(const draft *written, int failure);

#endif
