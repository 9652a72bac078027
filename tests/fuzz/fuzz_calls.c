/* Any sequence of calls gives the same statuses, types, shapes and exact values on the CPU as in
 * the interpreter, leaves nothing behind, and leaves the context working. */
#include "codegen/dtype.h"
#include "support/text.h"
#include "tests/fuzz/calls.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 48, MOST_ELEMENTS = 8192, MOST_SCOPES = 4, COMPILED_SHARE = 8 };

static wf_context *interpreter, *compiled;

typedef struct session {
    script calls;
    wf_scope scopes[MOST_SCOPES];
    wf_array owned[MOST_CALLS];
    size_t owned_count;
    text transcript;
} session;

static void note_status(session *self, const char *call, wf_status status)
{
    require(status == WF_OK || wf_last_error()[0] != '\0');
    text_print(&self->transcript, "%s: status %d\n", call, (int)status);
}

static void note_values(session *self, const slot *from)
{
    static union {
        double reals[MOST_ELEMENTS];
        uint64_t integers[MOST_ELEMENTS];
    } values;
    const bool is_float = dtype_is_float(wf_dtype_of(from->array));
    const wf_array wide = wf_astype(from->array, is_float ? WF_F64 : WF_U64);
    const int64_t size = wf_size(wide);
    const wf_status status = wf_read(wide, &values, (size_t)size * sizeof(double));
    note_status(self, "read", status);
    for (int64_t at = 0; status == WF_OK && from->exact && at < size; at++) {
        if (is_float && isnan(values.reals[at]))
            values.reals[at] = NAN;
        text_print(&self->transcript, "%llx\n", (unsigned long long)values.integers[at]);
    }
}

/* A large array is planned, and then dropped. */
static void build(session *self)
{
    script *calls = &self->calls;
    const slot built = script_build(calls);
    const wf_shape shape = wf_shape_of(built.array);
    note_status(self, "build", wf_check(built.array));
    text_print(&self->transcript, "%s", wf_dtype_name(wf_dtype_of(built.array)));
    double room = 1;
    for (int64_t axis = 0; axis < shape.rank; axis++) {
        text_print(&self->transcript, " %lld", (long long)shape.extents[axis]);
        room *= fmax(1, (double)shape.extents[axis]);
    }
    text_append(&self->transcript, "\n");
    if (room > MOST_ELEMENTS) {
        require(WF_INSPECT(WF_AS_LLVM, built.array) && WF_INSPECT(WF_AS_CUDA, built.array));
        require(wf_release(built.array) == WF_OK);
    } else if (shape.rank >= 0) {
        calls->newest = (calls->newest + 1) % SLOTS;
        calls->slots[calls->newest] = built;
    }
}

static void own(session *self, const slot *chosen)
{
    self->owned[self->owned_count++] = chosen->array;
}

static void manage(session *self)
{
    script *calls = &self->calls;
    slot *first = script_slot(calls);
    const slot second = *script_slot(calls);
    const unsigned choice = script_choose(calls, 11), detail = script_choose(calls, 256);
    wf_scope *scope = &self->scopes[detail % MOST_SCOPES];
    switch (choice) {
    case 0:
        note_values(self, first);
        break;
    case 1:
        note_status(self, "eval", WF_EVAL(first->array, second.array));
        break;
    case 2:
        first->array = (detail % 2 ? wf_keep : wf_hold)(first->array);
        own(self, first);
        break;
    case 3:
        note_status(self, "release", wf_release(first->array));
        break;
    case 4:
        note_status(self, "assign", wf_assign(&first->array, second.array));
        first->exact = second.exact;
        own(self, first);
        break;
    case 5:
        *scope = wf_scope_begin();
        break;
    case 6:
        note_status(self, "end", wf_scope_end(*scope));
        break;
    case 7:
        first->array = wf_scope_return(*scope, first->array);
        break;
    case 8:
        require(wf_set(calls->context, WF_OPT_FUSION, detail % 2) == WF_OK);
        break;
    case 9:
        require(wf_set(calls->context, WF_OPT_DEFAULT_FLOAT, detail % 2 ? WF_F64 : WF_F32) ==
                WF_OK);
        break;
    default:
        require(WF_INSPECT((wf_format)(detail % WF_AS_ASM), first->array, second.array));
    }
}

static text run(wf_context *context, const uint8_t *data, size_t size)
{
    session self = {.calls = {.next = data, .end = data + size, .context = context}};
    require(wf_set(context, WF_OPT_FUSION, 1) == WF_OK);
    require(wf_set(context, WF_OPT_DEFAULT_FLOAT, WF_F64) == WF_OK);
    const wf_scope scope = wf_scope_begin();
    script_begin(&self.calls);
    for (int call = 0; call < MOST_CALLS && self.calls.next < self.calls.end; call++)
        (script_choose(&self.calls, 4) == 3 ? manage : build)(&self);
    const slot *newest = &self.calls.slots[self.calls.newest];
    require(WF_INSPECT(WF_AS_LLVM, newest->array) && WF_INSPECT(WF_AS_OPENCL, newest->array));
    for (size_t at = 0; at < SLOTS; at++)
        note_values(&self, &self.calls.slots[at]);
    note_status(&self, "end", wf_scope_end(scope));
    for (size_t at = 0; at < self.owned_count; at++)
        note_status(&self, "release", wf_release(self.owned[at]));
    fuzz_check_idle(context);
    return self.transcript;
}

static void compare_with_cpu(const text *expected, const uint8_t *data, size_t size)
{
    text found = run(compiled, data, size);
    const bool agree = strcmp(text_view(expected), text_view(&found)) == 0;
    if (!agree)
        fprintf(stderr, "interp:\n%s\ncpu:\n%s\n", text_view(expected), text_view(&found));
    require(agree);
    text_free(&found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!interpreter) {
        setenv("WEFT_CACHE_DIR", "off", 1);
        interpreter = wf_open("interp");
        compiled = wf_open("cpu");
    }
    /* Compiling is slow, so most inputs meet only the interpreter and the planner. */
    text expected = run(interpreter, data, size);
    if (size % COMPILED_SHARE == 0)
        compare_with_cpu(&expected, data, size);
    text_free(&expected);
    return 0;
}
