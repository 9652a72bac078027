#include "jit/cpu/llvm_api.h"

#include <dlfcn.h>
#include <string.h>

#ifdef __x86_64__
#define ARCHITECTURE "X86"
#else
#define ARCHITECTURE "AArch64"
#endif

llvm_api llvm;
llvm_host llvm_machine;

/* LLVM's own name for the library changed in 18. Before that, Debian and openSUSE each had theirs.
 */
#define OLDER_NAMES(major) "libLLVM-" #major ".so", "libLLVM-" #major ".so.1", "libLLVM.so." #major

static const char *const files[] = {"libLLVM.so.23.1",
                                    "libLLVM.so.22.1",
                                    "libLLVM.so.21.1",
                                    "libLLVM.so.20.1",
                                    "libLLVM.so.19.1",
                                    "libLLVM.so.18.1",
                                    "libLLVM-18.so.18.1",
                                    OLDER_NAMES(18),
                                    OLDER_NAMES(17),
                                    OLDER_NAMES(16),
                                    OLDER_NAMES(15),
                                    "libLLVM.so",
                                    NULL};

static const char *const symbols[] = {LLVM_FUNCTIONS(LIBRARY_NAME) NULL};

static wf_status initialise_code_generator(void *library)
{
    static const char *const steps[] = {
        "LLVMInitialize" ARCHITECTURE "TargetInfo", "LLVMInitialize" ARCHITECTURE "Target",
        "LLVMInitialize" ARCHITECTURE "TargetMC", "LLVMInitialize" ARCHITECTURE "AsmPrinter"};
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        void *address = dlsym(library, steps[i]);
        if (!address)
            return error_set(WF_ERROR_UNAVAILABLE, "this LLVM has no %s", steps[i]);
        void (*step)(void) = NULL;
        memcpy((void *)&step, (const void *)&address, sizeof step);
        step();
    }
    return WF_OK;
}

wf_status llvm_load(void)
{
    const library_request request = {.title = "LLVM 15 or later",
                                     .advice =
                                         "install a package such as libllvm19 (Debian, Ubuntu), "
                                         "llvm-libs (Fedora, Arch) or libLLVM19 (openSUSE)",
                                     .variable = "WEFT_LLVM_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    void *library = NULL;
    TRY(library_load(&request, &llvm, &library));
    /* The first came with LLVM 16, and the second with LLVM 15. */
    if (!dlsym(library, "LLVMGetVersion") && !dlsym(library, "LLVMContextSetOpaquePointers"))
        return error_set(WF_ERROR_UNAVAILABLE, "the LLVM that was found is older than 15: %s",
                         request.advice);
    TRY(initialise_code_generator(library));
    llvm_machine = (llvm_host){.library = library,
                               .triple = llvm.LLVMGetDefaultTargetTriple(),
                               .processor = llvm.LLVMGetHostCPUName(),
                               .features = llvm.LLVMGetHostCPUFeatures()};
    return WF_OK;
}

wf_status llvm_check(LLVMErrorRef error, const char *action)
{
    if (!error)
        return WF_OK;
    char *message = llvm.LLVMGetErrorMessage(error);
    error_format("LLVM could not %s: %s", action, message);
    llvm.LLVMDisposeErrorMessage(message);
    return WF_ERROR_COMPILE;
}
