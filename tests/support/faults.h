/* Makes the library's calls fail on demand, and counts its heap blocks. It stands between them
 * through the linker's --wrap, so other libraries, LLVM among them, are not affected. */
#ifndef WEFT_TESTS_SUPPORT_FAULTS_H
#define WEFT_TESTS_SUPPORT_FAULTS_H

#include <stdbool.h>

typedef enum fault_kind {
    FAULT_NONE,
    FAULT_HOST,    /* heap blocks, mappings and threads */
    FAULT_BUFFER,  /* device memory */
    FAULT_COMPILE, /* compiling a kernel, and loading one */
    FAULT_LAUNCH,
    FAULT_KINDS
} fault_kind;

typedef struct fault {
    fault_kind kind;
    long position; /* how many calls of that kind succeed first */
    bool lasting;  /* every later call fails too */
} fault;

void faults_begin(fault planned);

/* Gives whether any call was made to fail. */
bool faults_end(void);

long faults_live_blocks(void);

#endif
