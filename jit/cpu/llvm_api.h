/* The part of LLVM's C interface that Weft calls, which is the same from LLVM 15 on.
 * A test defines WEFT_VENDOR_HEADERS to hold the list against LLVM's own headers. */
#ifndef WEFT_JIT_CPU_LLVM_API_H
#define WEFT_JIT_CPU_LLVM_API_H

#include "support/library.h"

#ifndef WEFT_VENDOR_HEADERS
typedef int LLVMBool;
typedef unsigned LLVMCodeGenOptLevel, LLVMRelocMode, LLVMCodeModel, LLVMCodeGenFileType,
    LLVMVerifierFailureAction, LLVMDiagnosticSeverity;
typedef uint64_t LLVMOrcExecutorAddress;
typedef struct LLVMOpaqueContext *LLVMContextRef;
typedef struct LLVMOpaqueDiagnosticInfo *LLVMDiagnosticInfoRef;
typedef struct LLVMOpaqueError *LLVMErrorRef;
typedef struct LLVMOpaqueMemoryBuffer *LLVMMemoryBufferRef;
typedef struct LLVMOpaqueModule *LLVMModuleRef;
typedef struct LLVMOpaquePassBuilderOptions *LLVMPassBuilderOptionsRef;
typedef struct LLVMOpaqueTargetData *LLVMTargetDataRef;
typedef struct LLVMOpaqueTargetMachine *LLVMTargetMachineRef;
typedef struct LLVMOrcOpaqueDefinitionGenerator *LLVMOrcDefinitionGeneratorRef;
typedef struct LLVMOrcOpaqueExecutionSession *LLVMOrcExecutionSessionRef;
typedef struct LLVMOrcOpaqueJITDylib *LLVMOrcJITDylibRef;
typedef struct LLVMOrcOpaqueLLJIT *LLVMOrcLLJITRef;
typedef struct LLVMOrcOpaqueLLJITBuilder *LLVMOrcLLJITBuilderRef;
typedef struct LLVMOrcOpaqueObjectLayer *LLVMOrcObjectLayerRef;
typedef struct LLVMOrcOpaqueResourceTracker *LLVMOrcResourceTrackerRef;
typedef struct LLVMOrcOpaqueSymbolStringPool *LLVMOrcSymbolStringPoolRef;
typedef struct LLVMOrcOpaqueSymbolStringPoolEntry *LLVMOrcSymbolStringPoolEntryRef;
typedef struct LLVMTarget *LLVMTargetRef;
typedef void (*LLVMDiagnosticHandler)(LLVMDiagnosticInfoRef, void *);
typedef void (*LLVMOrcErrorReporterFunction)(void *, LLVMErrorRef);
typedef LLVMOrcObjectLayerRef (*LLVMOrcLLJITBuilderObjectLinkingLayerCreatorFunction)(
    void *, LLVMOrcExecutionSessionRef, const char *);
typedef int (*LLVMOrcSymbolPredicate)(void *, LLVMOrcSymbolStringPoolEntryRef);
#endif

#define LLVM_CONSTANTS(X)         \
    X(LLVMCodeGenLevelDefault, 2) \
    X(LLVMRelocStatic, 1)         \
    X(LLVMCodeModelLarge, 6)      \
    X(LLVMAssemblyFile, 0)        \
    X(LLVMObjectFile, 1)          \
    X(LLVMReturnStatusAction, 2)  \
    X(LLVMDSError, 0)

#define LLVM_FUNCTIONS(X)                                                                          \
    X(LLVMContextRef, LLVMContextCreate, (void))                                                   \
    X(void, LLVMContextDispose, (LLVMContextRef))                                                  \
    X(void, LLVMContextSetDiagnosticHandler, (LLVMContextRef, LLVMDiagnosticHandler, void *))      \
    X(char *, LLVMGetDiagInfoDescription, (LLVMDiagnosticInfoRef))                                 \
    X(LLVMDiagnosticSeverity, LLVMGetDiagInfoSeverity, (LLVMDiagnosticInfoRef))                    \
    X(void, LLVMDisposeMessage, (char *))                                                          \
    X(char *, LLVMGetErrorMessage, (LLVMErrorRef))                                                 \
    X(void, LLVMDisposeErrorMessage, (char *))                                                     \
    X(void, LLVMConsumeError, (LLVMErrorRef))                                                      \
    X(LLVMMemoryBufferRef, LLVMCreateMemoryBufferWithMemoryRangeCopy,                              \
      (const char *, size_t, const char *))                                                        \
    X(const char *, LLVMGetBufferStart, (LLVMMemoryBufferRef))                                     \
    X(size_t, LLVMGetBufferSize, (LLVMMemoryBufferRef))                                            \
    X(void, LLVMDisposeMemoryBuffer, (LLVMMemoryBufferRef))                                        \
    X(LLVMBool, LLVMParseIRInContext,                                                              \
      (LLVMContextRef, LLVMMemoryBufferRef, LLVMModuleRef *, char **))                             \
    X(LLVMBool, LLVMVerifyModule, (LLVMModuleRef, LLVMVerifierFailureAction, char **))             \
    X(void, LLVMSetTarget, (LLVMModuleRef, const char *))                                          \
    X(void, LLVMSetModuleDataLayout, (LLVMModuleRef, LLVMTargetDataRef))                           \
    X(char *, LLVMGetDefaultTargetTriple, (void))                                                  \
    X(char *, LLVMGetHostCPUName, (void))                                                          \
    X(char *, LLVMGetHostCPUFeatures, (void))                                                      \
    X(LLVMBool, LLVMGetTargetFromTriple, (const char *, LLVMTargetRef *, char **))                 \
    X(LLVMTargetMachineRef, LLVMCreateTargetMachine,                                               \
      (LLVMTargetRef, const char *, const char *, const char *, LLVMCodeGenOptLevel,               \
       LLVMRelocMode, LLVMCodeModel))                                                              \
    X(void, LLVMDisposeTargetMachine, (LLVMTargetMachineRef))                                      \
    X(LLVMTargetDataRef, LLVMCreateTargetDataLayout, (LLVMTargetMachineRef))                       \
    X(void, LLVMDisposeTargetData, (LLVMTargetDataRef))                                            \
    X(LLVMBool, LLVMTargetMachineEmitToMemoryBuffer,                                               \
      (LLVMTargetMachineRef, LLVMModuleRef, LLVMCodeGenFileType, char **, LLVMMemoryBufferRef *))  \
    X(LLVMPassBuilderOptionsRef, LLVMCreatePassBuilderOptions, (void))                             \
    X(void, LLVMDisposePassBuilderOptions, (LLVMPassBuilderOptionsRef))                            \
    X(LLVMErrorRef, LLVMRunPasses,                                                                 \
      (LLVMModuleRef, const char *, LLVMTargetMachineRef, LLVMPassBuilderOptionsRef))              \
    X(LLVMOrcLLJITBuilderRef, LLVMOrcCreateLLJITBuilder, (void))                                   \
    X(void, LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator,                                       \
      (LLVMOrcLLJITBuilderRef, LLVMOrcLLJITBuilderObjectLinkingLayerCreatorFunction, void *))      \
    X(LLVMOrcObjectLayerRef, LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager,        \
      (LLVMOrcExecutionSessionRef))                                                                \
    X(LLVMErrorRef, LLVMOrcCreateLLJIT, (LLVMOrcLLJITRef *, LLVMOrcLLJITBuilderRef))               \
    X(LLVMOrcExecutionSessionRef, LLVMOrcLLJITGetExecutionSession, (LLVMOrcLLJITRef))              \
    X(LLVMOrcJITDylibRef, LLVMOrcLLJITGetMainJITDylib, (LLVMOrcLLJITRef))                          \
    X(LLVMErrorRef, LLVMOrcLLJITAddObjectFileWithRT,                                               \
      (LLVMOrcLLJITRef, LLVMOrcResourceTrackerRef, LLVMMemoryBufferRef))                           \
    X(LLVMErrorRef, LLVMOrcLLJITLookup, (LLVMOrcLLJITRef, LLVMOrcExecutorAddress *, const char *)) \
    X(void, LLVMOrcExecutionSessionSetErrorReporter,                                               \
      (LLVMOrcExecutionSessionRef, LLVMOrcErrorReporterFunction, void *))                          \
    X(LLVMOrcSymbolStringPoolRef, LLVMOrcExecutionSessionGetSymbolStringPool,                      \
      (LLVMOrcExecutionSessionRef))                                                                \
    X(void, LLVMOrcSymbolStringPoolClearDeadEntries, (LLVMOrcSymbolStringPoolRef))                 \
    X(LLVMErrorRef, LLVMOrcCreateDynamicLibrarySearchGeneratorForPath,                             \
      (LLVMOrcDefinitionGeneratorRef *, const char *, char, LLVMOrcSymbolPredicate, void *))       \
    X(void, LLVMOrcJITDylibAddGenerator, (LLVMOrcJITDylibRef, LLVMOrcDefinitionGeneratorRef))      \
    X(LLVMOrcResourceTrackerRef, LLVMOrcJITDylibCreateResourceTracker, (LLVMOrcJITDylibRef))       \
    X(LLVMErrorRef, LLVMOrcResourceTrackerRemove, (LLVMOrcResourceTrackerRef))                     \
    X(void, LLVMOrcReleaseResourceTracker, (LLVMOrcResourceTrackerRef))

#ifndef WEFT_VENDOR_HEADERS
enum { LLVM_CONSTANTS(LIBRARY_CONSTANT) };
#endif

typedef struct llvm_api {
    LLVM_FUNCTIONS(LIBRARY_POINTER)
} llvm_api;

typedef struct llvm_host {
    void *library;
    const char *triple, *processor, *features;
} llvm_host;

/* Both are valid once llvm_load has succeeded. */
extern llvm_api llvm;
extern llvm_host llvm_machine;

/* Called once, by discovery. */
wf_status llvm_load(void);

/* Consumes `error`, which may be NULL for none. */
wf_status llvm_check(LLVMErrorRef error, const char *action);

#endif
