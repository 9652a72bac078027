#include "jit/cpu/compiler.h"

#include "jit/cpu/llvm_api.h"
#include "jit/cpu/machine.h"

#include <stdatomic.h>
#include <string.h>

/* The IR arrives vectorised, so it only needs tidying. None of these changes a float's bits. */
static const char passes[] =
    "always-inline,function(sroa,early-cse,simplifycfg,loop-mssa(licm),adce),globaldce";

/* For this CPU's own features, and in no compile's hands. Setting one up takes a tenth or more of a
 * small kernel's time. */
static _Atomic(LLVMTargetMachineRef) spare_machine;

typedef struct session {
    LLVMContextRef context; /* owns the module */
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    wf_status diagnosed;
} session;

/* Consumes `message`, which may be NULL. */
static wf_status check(LLVMBool failed, const char *action, char *message)
{
    if (failed)
        error_format("LLVM could not %s: %s", action, message ? message : "no reason given");
    llvm.LLVMDisposeMessage(message);
    return failed ? WF_ERROR_COMPILE : WF_OK;
}

/* Without a handler, LLVM prints its diagnostics and exits on an error. */
static void diagnose(LLVMDiagnosticInfoRef diagnostic, void *state)
{
    session *work = state;
    if (llvm.LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        work->diagnosed = check(true, "compile", llvm.LLVMGetDiagInfoDescription(diagnostic));
}

static wf_status create_machine(session *work, const target *device)
{
    const char *baseline = machine_baseline(device);
    if (!baseline && (work->machine = atomic_exchange(&spare_machine, NULL)))
        return WF_OK;
    LLVMTargetRef architecture = NULL;
    char *message = NULL;
    const LLVMBool failed =
        llvm.LLVMGetTargetFromTriple(llvm_machine.triple, &architecture, &message);
    TRY(check(failed, "generate code for this machine", message));
    /* The large model, because the linker may map a kernel's constants far from its code. */
    work->machine = llvm.LLVMCreateTargetMachine(
        architecture, llvm_machine.triple, baseline ? baseline : llvm_machine.processor,
        baseline ? "" : llvm_machine.features, LLVMCodeGenLevelDefault, LLVMRelocStatic,
        LLVMCodeModelLarge);
    return check(!work->machine, "generate code for this machine", NULL);
}

static wf_status parse(session *work, const char *source)
{
    char *message = NULL;
    LLVMMemoryBufferRef consumed =
        llvm.LLVMCreateMemoryBufferWithMemoryRangeCopy(source, strlen(source), "weft");
    LLVMBool failed = llvm.LLVMParseIRInContext(work->context, consumed, &work->module, &message);
    TRY(check(failed, "parse a kernel", message));

    LLVMTargetDataRef layout = llvm.LLVMCreateTargetDataLayout(work->machine);
    llvm.LLVMSetTarget(work->module, llvm_machine.triple);
    llvm.LLVMSetModuleDataLayout(work->module, layout);
    llvm.LLVMDisposeTargetData(layout);

    message = NULL;
    failed = llvm.LLVMVerifyModule(work->module, LLVMReturnStatusAction, &message);
    return check(failed, "verify a kernel", message);
}

static wf_status optimise(session *work)
{
    LLVMPassBuilderOptionsRef options = llvm.LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = llvm.LLVMRunPasses(work->module, passes, work->machine, options);
    llvm.LLVMDisposePassBuilderOptions(options);
    return llvm_check(error, "optimise a kernel");
}

static wf_status generate(session *work, compiler_output form, text *out)
{
    char *message = NULL;
    LLVMMemoryBufferRef code = NULL;
    const LLVMBool failed = llvm.LLVMTargetMachineEmitToMemoryBuffer(
        work->machine, work->module, form == OUTPUT_OBJECT ? LLVMObjectFile : LLVMAssemblyFile,
        &message, &code);
    if (code) {
        text_append_bytes(out, llvm.LLVMGetBufferStart(code), llvm.LLVMGetBufferSize(code));
        llvm.LLVMDisposeMemoryBuffer(code);
    }
    TRY(check(failed, "generate a kernel's code", message));
    TRY(work->diagnosed);
    return out->failed ? error_out_of_memory() : WF_OK;
}

static wf_status run_stages(session *work, const target *device, const char *source,
                            compiler_output form, text *out)
{
    TRY(create_machine(work, device));
    TRY(parse(work, source));
    TRY(optimise(work));
    return generate(work, form, out);
}

wf_status compiler_run(const target *device, const char *source, compiler_output form, text *out)
{
    session work = {.context = llvm.LLVMContextCreate()};
    llvm.LLVMContextSetDiagnosticHandler(work.context, diagnose, &work);
    const wf_status status = run_stages(&work, device, source, form, out);
    llvm.LLVMContextDispose(work.context);
    if (status == WF_OK && form == OUTPUT_OBJECT && !machine_baseline(device))
        work.machine = atomic_exchange(&spare_machine, work.machine);
    if (work.machine)
        llvm.LLVMDisposeTargetMachine(work.machine);
    return status;
}
