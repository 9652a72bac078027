/* Shared libraries that are loaded on first use, with local symbols, and never unloaded. */
#ifndef WEFT_SUPPORT_LIBRARY_H
#define WEFT_SUPPORT_LIBRARY_H

#include "support/text.h"

#include <pthread.h>

/* An interface is a list of X(result, name, parameters). LIBRARY_POINTER makes the members of a
 * struct of function pointers from it, and LIBRARY_NAME the `symbols` that fill that struct. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define LIBRARY_POINTER(result, name, parameters) result(*name) parameters;
#define LIBRARY_NAME(result, name, parameters) #name,

/* Its constants are a list of X(name, value), from which this makes an enum. */
#define LIBRARY_CONSTANT(name, value) name = (value),

typedef struct library_request {
    const char *title;          /* "LLVM 15 or later" */
    const char *advice;         /* what to install */
    const char *variable;       /* if this is set in the environment, it names the only file */
    const char *const *files;   /* in order of preference; ends with NULL */
    const char *const *symbols; /* ends with NULL */
} library_request;

/* Opens the first file that has every symbol, and stores their addresses in order in `pointers`.
 * The error says what to install, and what was wrong with each file that is there. */
wf_status library_load(const library_request *request, void *pointers, void **handle);

/* Starts as zero, but for its lock. */
typedef struct library_once {
    pthread_mutex_t lock;
    bool loaded;
    char absence[ERROR_MESSAGE_BYTES]; /* why loading failed, if it has */
} library_once;

/* library_load, once for each `library`; later calls give the same answer. */
wf_status library_load_once(library_once *library, const library_request *request, void *pointers);

/* Loads `file`, if it is in a loaded library's folder, so that a later dlopen of its bare name
 * finds it. */
void library_load_beside(void *handle, const char *file);

/* Appends the path, size and date of a loaded library, which change whenever its version does. */
void library_identify(void *handle, text *out);

/* The variable's value; NULL if it is unset or empty, or if the program is set-user-ID. */
const char *environment_get(const char *variable);

#endif
