#include "codegen/emit.h"

#include "codegen/emitters.h"
#include "codegen/lower/lower.h"
#include "support/float_mode.h"

#include <string.h>

typedef struct emission {
    const kernel *description;
    const char *formula_prefix;
    bool with_code;
    text *out;
} emission;

void definitions_add(arena *scratch, definitions *needed, const char *definition)
{
    for (int32_t at = 0; at < needed->texts.count; at++)
        if (strcmp(needed->texts.items[at], definition) == 0)
            return;
    LIST_PUSH(scratch, needed->texts, definition);
}

static wf_status emit_in_arena(arena *scratch, void *job_pointer)
{
    const emission *job = job_pointer;
    emit_formula_lines(scratch, job->description, job->formula_prefix, job->out);
    if (job->with_code) {
        text_append(job->out, "\n");
        const language wanted = (language)job->description->device.language;
        (wanted == LANGUAGE_LLVM   ? emit_llvm
         : wanted == LANGUAGE_GLSL ? emit_glsl
                                   : emit_c)(lower_kernel(scratch, job->description), job->out);
    }
    return job->out->failed ? error_out_of_memory() : WF_OK;
}

static wf_status emit(emission job)
{
    const float_mode mode = float_mode_enter();
    const wf_status status = arena_run(emit_in_arena, &job);
    float_mode_leave(mode);
    return status;
}

wf_status emit_source(const kernel *description, text *out)
{
    if (description->is_written) {
        text_append(out,
                    (const char *)(kernel_parameters(description) + description->parameter_count));
        return out->failed ? error_out_of_memory() : WF_OK;
    }
    return emit((emission){
        description, description->device.language == LANGUAGE_LLVM ? "; " : "// ", true, out});
}

wf_status emit_formula(const kernel *description, const char *prefix, text *out)
{
    return emit((emission){description, prefix, false, out});
}

typedef struct schedule_request {
    const kernel *description;
    const uint64_t *words;
    int64_t tasks;
    text *out;
} schedule_request;

static wf_status emit_schedule_in_arena(arena *scratch, void *request_pointer)
{
    const schedule_request *request = request_pointer;
    emit_schedule_lines(scratch, request->description, request->words, request->tasks, 2,
                        request->out);
    return request->out->failed ? error_out_of_memory() : WF_OK;
}

wf_status emit_schedule(const kernel *description, const uint64_t *words, int64_t tasks, text *out)
{
    return arena_run(emit_schedule_in_arena, &(schedule_request){description, words, tasks, out});
}
