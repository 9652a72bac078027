/* Any bytes are a .npy file or an error, alike from memory and from a file. What loads is no larger
 * than its file, and is the same after it is saved and loaded again. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require_same(wf_array first, wf_array second)
{
    require(wf_dtype_of(first) == wf_dtype_of(second) && wf_rank(first) == wf_rank(second));
    for (int axis = 0; axis < wf_rank(first); axis++)
        require(wf_extent(first, axis) == wf_extent(second, axis));
    const size_t bytes = (size_t)wf_bytes(first);
    char *both = malloc(2 * bytes + 1);
    require(both && wf_read(first, both, bytes) == WF_OK);
    require(wf_read(second, both + bytes, bytes) == WF_OK);
    require(memcmp(both, both + bytes, bytes) == 0);
    free(both);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *path = fuzz_scratch_path("input.npy");
    wf_context *context = fuzz_interpreter();
    const wf_scope scope = wf_scope_begin();
    const int64_t allocations = wf_count(context, WF_COUNT_ALLOCATIONS);
    fuzz_write_file(path, data, size);
    const wf_array from_memory = wf_load_npy_memory(context, data, size);
    const wf_array from_file = wf_load_npy(context, path);
    const wf_status status = wf_check(from_memory);
    require(wf_check(from_file) == status && remove(path) == 0);
    if (status == WF_OK) {
        require(wf_bytes(from_memory) < (int64_t)size);
        require_same(from_memory, from_file);
        require(wf_save_npy(from_memory, path) == WF_OK);
        require_same(from_memory, wf_load_npy(context, path));
    } else {
        require(status == WF_ERROR_FILE || status == WF_ERROR_LIMIT);
        require(wf_count(context, WF_COUNT_ALLOCATIONS) == allocations);
    }
    require(wf_scope_end(scope) == WF_OK);
    fuzz_check_idle(context);
    free(path);
    return 0;
}
