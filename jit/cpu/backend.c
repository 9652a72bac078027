#include "codegen/emit.h"
#include "jit/cpu/compiler.h"
#include "jit/cpu/linker.h"
#include "jit/cpu/machine.h"
#include "jit/host.h"
#include "jit/registry.h"
#include "support/thread.h"

#include <gnu/libc-version.h>
#include <string.h>

/* About 8 microseconds: less than this does not repay another thread's arrival. */
enum { WORK_PER_THREAD = 400000, COPY_PART_BYTES = 256 << 10 };

static wf_status cpu_discover(device_list *found)
{
    TRY(llvm_load());
    char model[DEVICE_MODEL_BYTES];
    machine_model(model, sizeof model);
    host_describe(model, found);
    return WF_OK;
}

static wf_status cpu_open(connection *link)
{
    TRY(machine_check_settings());
    link->capabilities = machine_target();
    library_identify(llvm_machine.library, &link->identity);
    text_print(&link->identity, "%s %s %s glibc %s", llvm_machine.triple, llvm_machine.processor,
               llvm_machine.features, gnu_get_libc_version());
    return WF_OK;
}

static wf_status cpu_compile(connection *link, compilation *job)
{
    return compiler_run(&link->capabilities, job->source, OUTPUT_OBJECT, &job->binary);
}

static wf_status cpu_load(connection *link, const kernel *description, const text *binary,
                          void **code)
{
    (void)description;
    (void)link;
    linked_kernel *loaded = NULL;
    TRY(linker_load(binary, &loaded));
    *code = loaded;
    return WF_OK;
}

static void cpu_unload(connection *link, void *code)
{
    (void)link;
    linker_unload(code);
}

static wf_status cpu_launch(connection *link, void *code, const kernel *description,
                            const launch *request, int64_t *nanoseconds)
{
    (void)description;
    (void)nanoseconds;
    const linked_kernel *loaded = code;
    int64_t threads = atomic_load_explicit(&link->threads, memory_order_relaxed);
    if (threads > request->tasks)
        threads = request->tasks;
    if (threads > request->work / WORK_PER_THREAD)
        threads = request->work / WORK_PER_THREAD;
    workers_run(loaded->entry, request->words, request->tasks, (int)threads);
    return WF_OK;
}

/* `words` are the destination, the source and the bytes. */
static void copy_parts(const uint64_t *words, int64_t first_part, int64_t end_part)
{
    const uint64_t first = (uint64_t)first_part * COPY_PART_BYTES,
                   end = (uint64_t)end_part * COPY_PART_BYTES;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a task's arguments are words */
    memcpy((char *)words[0] + first, (const char *)words[1] + first,
           (end < words[2] ? end : words[2]) - first);
}

static wf_status cpu_copy(connection *link, void *to, void *from, size_t bytes)
{
    const int64_t parts = (int64_t)((bytes + COPY_PART_BYTES - 1) / COPY_PART_BYTES);
    const int64_t threads = atomic_load_explicit(&link->threads, memory_order_relaxed);
    workers_run(copy_parts, (const uint64_t[]){(uintptr_t)to, (uintptr_t)from, bytes}, parts,
                (int)(threads < parts ? threads : parts));
    return WF_OK;
}

const backend cpu_backend = {.name = "cpu",
                             .id = WF_BACKEND_CPU,
                             .discover = cpu_discover,
                             .open = cpu_open,
                             .compile = cpu_compile,
                             .load = cpu_load,
                             .unload = cpu_unload,
                             .launch = cpu_launch,
                             .copy = cpu_copy,
                             HOST_BACKEND_MEMBERS};

typedef struct assembly_request {
    const kernel *description;
    text *out;
} assembly_request;

static wf_status assemble(void *state)
{
    const assembly_request *request = state;
    text source = {0};
    wf_status status = emit_source(request->description, &source);
    if (status == WF_OK)
        status = source.failed ? error_out_of_memory()
                               : compiler_run(&request->description->device, text_view(&source),
                                              OUTPUT_ASSEMBLY, request->out);
    text_free(&source);
    return status;
}

wf_status device_assembly(const kernel *description, text *out)
{
    const device_list *present = NULL;
    TRY(registry_devices(&cpu_backend, &present));
    return thread_call(assemble, &(assembly_request){description, out});
}
