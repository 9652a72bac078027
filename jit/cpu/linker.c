#include "jit/cpu/linker.h"

#include "codegen/emit.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Guards all below. It is held across fork, so that a child finds the session whole. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LLVMOrcLLJITRef session;
static uint64_t kernels_linked;
static wf_status reported;

static void lock_session(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_session(void)
{
    pthread_mutex_unlock(&lock);
}

/* ORC would print these. They name the cause, where a failed lookup only names the kernel. */
static void report(void *state, LLVMErrorRef error)
{
    (void)state;
    reported = llvm_check(error, "link a kernel");
}

/* An absent library matters only to a kernel that needs it, whose link then fails. */
static void offer_symbols(const char *library)
{
    LLVMOrcDefinitionGeneratorRef generator = NULL;
    LLVMErrorRef error =
        llvm.LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&generator, library, 0, NULL, NULL);
    if (error)
        llvm.LLVMConsumeError(error);
    else
        llvm.LLVMOrcJITDylibAddGenerator(llvm.LLVMOrcLLJITGetMainJITDylib(session), generator);
}

/* LLVM 17's default layer looks for LLVM's own symbols in the process, where they are not. */
static LLVMOrcObjectLayerRef create_layer(void *state, LLVMOrcExecutionSessionRef execution,
                                          const char *triple)
{
    (void)state;
    (void)triple;
    return llvm.LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(execution);
}

static wf_status start_session(void)
{
    if (session)
        return WF_OK;
    LLVMOrcLLJITBuilderRef builder = llvm.LLVMOrcCreateLLJITBuilder();
    llvm.LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_layer, NULL);
    TRY(llvm_check(llvm.LLVMOrcCreateLLJIT(&session, builder), "start its linker"));
    llvm.LLVMOrcExecutionSessionSetErrorReporter(llvm.LLVMOrcLLJITGetExecutionSession(session),
                                                 report, NULL);
    /* By name, so that a program's own `fma` is never picked. The C library comes with libm, and
     * libgcc has the float16 casts. */
    offer_symbols("libm.so.6");
    offer_symbols("libgcc_s.so.1");
    return WF_OK;
}

/* All kernels share a symbol table, and one object may be loaded many times over. So each load
 * overwrites the entry's name, in its copy of the object, with a serial number of equal length. */
static wf_status add_renamed(const text *object, LLVMOrcResourceTrackerRef tracker,
                             char name[sizeof KERNEL_ENTRY])
{
    LLVMMemoryBufferRef copy =
        llvm.LLVMCreateMemoryBufferWithMemoryRangeCopy(object->characters, object->length, "weft");
    char *place =
        memmem(llvm.LLVMGetBufferStart(copy), object->length, KERNEL_ENTRY, sizeof KERNEL_ENTRY);
    if (!place) {
        llvm.LLVMDisposeMemoryBuffer(copy);
        return error_set(WF_ERROR_COMPILE, "a compiled kernel has no " KERNEL_ENTRY);
    }
    snprintf(name, sizeof KERNEL_ENTRY, "_%010" PRIx64, kernels_linked++ & 0xFFFFFFFFFF);
    memcpy(place, name, sizeof KERNEL_ENTRY);
    return llvm_check(llvm.LLVMOrcLLJITAddObjectFileWithRT(session, tracker, copy),
                      "load a kernel");
}

static wf_status link_object(const text *object, linked_kernel *result)
{
    TRY(start_session());
    result->tracker =
        llvm.LLVMOrcJITDylibCreateResourceTracker(llvm.LLVMOrcLLJITGetMainJITDylib(session));
    char name[sizeof KERNEL_ENTRY];
    TRY(add_renamed(object, result->tracker, name));
    LLVMOrcExecutorAddress address = 0;
    reported = WF_OK;
    LLVMErrorRef error = llvm.LLVMOrcLLJITLookup(session, &address, name);
    if (error && reported != WF_OK) {
        llvm.LLVMConsumeError(error);
        return reported;
    }
    memcpy((void *)&result->entry, &address, sizeof result->entry);
    return llvm_check(error, "link a kernel");
}

static void watch_forks(void)
{
    pthread_atfork(lock_session, unlock_session, unlock_session);
}

wf_status linker_load(const text *object, linked_kernel **loaded)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    linked_kernel *result = calloc(1, sizeof *result);
    if (!result)
        return error_out_of_memory();
    lock_session();
    const wf_status status = link_object(object, result);
    unlock_session();
    if (status == WF_OK)
        *loaded = result;
    else
        linker_unload(result);
    return status;
}

void linker_unload(linked_kernel *loaded)
{
    if (loaded->tracker) {
        lock_session();
        LLVMErrorRef error = llvm.LLVMOrcResourceTrackerRemove(loaded->tracker);
        if (error)
            llvm.LLVMConsumeError(error);
        llvm.LLVMOrcReleaseResourceTracker(loaded->tracker);
        llvm.LLVMOrcSymbolStringPoolClearDeadEntries(
            llvm.LLVMOrcExecutionSessionGetSymbolStringPool(
                llvm.LLVMOrcLLJITGetExecutionSession(session)));
        unlock_session();
    }
    free(loaded);
}
