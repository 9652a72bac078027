#include "src/io/npy_load.h"

#include "src/graph/array.h"
#include "src/graph/hooks.h"
#include "src/graph/shape.h"
#include "support/hash.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <weft/weft.h>

/* A regular file, memory or a reader. Its size is known, so no claim in the header is taken on
 * trust. */
typedef struct source {
    FILE *file;
    const char *memory;
    const npy_reader *reader;
    npy_row_splitter *split; /* with a reader */
    uint64_t remaining;
    npy_header header;
} source;

static wf_status system_failure(void)
{
    return error_set(WF_ERROR_FILE, "%s", strerror(errno));
}

static wf_status take(source *from, void *destination, size_t bytes)
{
    if (bytes > from->remaining)
        return error_set(WF_ERROR_FILE, "it ends inside its header");
    from->remaining -= bytes;
    if (bytes == 0)
        return WF_OK;
    if (from->reader) {
        const npy_reader *file = from->reader;
        return file->read(file->file, file->bytes - from->remaining - bytes, destination, bytes);
    }
    if (!from->file) {
        memcpy(destination, from->memory, bytes);
        from->memory += bytes;
    } else if (fread(destination, 1, bytes, from->file) != bytes) {
        return ferror(from->file) ? system_failure()
                                  : error_set(WF_ERROR_FILE, "it shrank while it was being read");
    }
    return WF_OK;
}

static wf_status read_prefix(source *from, size_t *header_bytes)
{
    unsigned char magic[NPY_MAGIC_BYTES] = {0}, version[2], length[4] = {0};
    if (from->remaining >= sizeof magic)
        TRY(take(from, magic, sizeof magic));
    if (memcmp(magic, "PK", 2) == 0)
        return error_set(WF_ERROR_FILE, "it is a .npz archive, not a .npy file");
    if (memcmp(magic, NPY_MAGIC, sizeof magic) != 0)
        return error_set(WF_ERROR_FILE, "it is not a .npy file: it does not start with \\x93NUMPY");
    TRY(take(from, version, sizeof version));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return error_set(WF_ERROR_FILE, "its format version is %d.%d, not 1.0, 2.0 or 3.0",
                         version[0], version[1]);
    TRY(take(from, length, version[0] == 1 ? 2 : 4));
    *header_bytes =
        length[0] | (size_t)length[1] << 8 | (size_t)length[2] << 16 | (size_t)length[3] << 24;
    if (*header_bytes > WF_MAX_NPY_HEADER_BYTES)
        return error_set(WF_ERROR_LIMIT, "its header has %zu bytes, and the limit is %d",
                         *header_bytes, WF_MAX_NPY_HEADER_BYTES);
    return WF_OK;
}

static wf_status read_header(source *from)
{
    size_t bytes;
    TRY(read_prefix(from, &bytes));
    char *dictionary = calloc(bytes + 1, 1);
    if (!dictionary)
        return error_out_of_memory();
    wf_status status = take(from, dictionary, bytes);
    if (status == WF_OK)
        status = npy_header_parse(dictionary, &from->header);
    free(dictionary);
    return status;
}

static wf_status check_size(const source *from)
{
    const wf_shape *shape = &from->header.shape;
    uint64_t bytes = wf_dtype_size(from->header.dtype);
    for (int64_t axis = 0; axis < shape->rank; axis++)
        if (__builtin_mul_overflow(bytes, (uint64_t)shape->extents[axis], &bytes))
            return error_set(WF_ERROR_LIMIT, "its size in bytes does not fit in 64 bits");
    if (bytes > from->remaining)
        return error_set(
            WF_ERROR_FILE,
            "it is cut short: the header promises %llu bytes of data, and there are %llu",
            (unsigned long long)bytes, (unsigned long long)from->remaining);
    return WF_OK;
}

static void swap_bytes(unsigned char *data, size_t bytes, size_t width)
{
    for (unsigned char *element = data; element < data + bytes; element += width) {
        for (size_t low = 0, high = width - 1; low < high; low++, high--) {
            const unsigned char byte = element[low];
            element[low] = element[high];
            element[high] = byte;
        }
    }
}

static wf_status fill(void *destination, size_t bytes, void *user)
{
    source *from = user;
    TRY(take(from, destination, bytes));
    if (from->header.swapped && bytes > 0)
        swap_bytes(destination, bytes, wf_dtype_size(dtype_real_of(from->header.dtype)));
    return WF_OK;
}

/* Each rank's rows lie together in C order. In Fortran order they are a run in every column. */
static wf_status fill_rows(void *destination, int64_t first, int64_t count, void *user)
{
    source *from = user;
    const npy_header *header = &from->header;
    const int64_t rest = extents_product(header->shape.extents, 1, header->shape.rank);
    const size_t row_bytes =
        wf_dtype_size(header->dtype) * (size_t)(header->fortran_order ? 1 : rest);
    const size_t run_bytes = (size_t)count * row_bytes;
    const uint64_t data_bytes = from->remaining;
    for (int64_t run = 0; run < (header->fortran_order ? rest : 1); run++) {
        from->remaining =
            data_bytes - (uint64_t)(run * header->shape.extents[0] + first) * row_bytes;
        TRY(fill((char *)destination + (size_t)run * run_bytes, run_bytes, from));
    }
    return WF_OK;
}

static wf_array read_stored(wf_context *context, source *from, wf_shape shape, int first_axis)
{
    int64_t size = 0;
    if (from->reader && shape.rank > 0 && shape_size(shape.rank, shape.extents, &size) == WF_OK &&
        size > 0)
        return from->split(context, from->header.dtype, shape, first_axis, fill_rows, from);
    return array_from_filler(context, from->header.dtype, shape, fill, from);
}

/* Fortran order is the transpose of C order, so it costs a view and no copy. */
static wf_array read_data(wf_context *context, source *from)
{
    const npy_header *header = &from->header;
    if (!header->fortran_order)
        return read_stored(context, from, header->shape, 0);
    wf_shape reversed = header->shape;
    for (int64_t axis = 0; axis < reversed.rank; axis++)
        reversed.extents[axis] = header->shape.extents[reversed.rank - 1 - axis];
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(
        scope, wf_transpose(read_stored(context, from, reversed, (int)reversed.rank - 1)));
}

static wf_status load(wf_context *context, source *from, wf_array *array)
{
    TRY(read_header(from));
    TRY(check_size(from));
    *array = read_data(context, from);
    return wf_check(*array);
}

/* A pipe has no size until it ends. */
static wf_status load_stream(wf_context *context, FILE *file, wf_array *array)
{
    text contents = {0};
    char block[4096];
    for (size_t bytes = sizeof block; bytes == sizeof block && !contents.failed;) {
        bytes = fread(block, 1, sizeof block, file);
        text_append_bytes(&contents, block, bytes);
        if (strncmp(text_view(&contents), NPY_MAGIC, NPY_MAGIC_BYTES) != 0)
            break;
    }
    source from = {.memory = text_view(&contents), .remaining = contents.length};
    wf_status status = ferror(file) ? system_failure() : WF_OK;
    if (status == WF_OK)
        status = contents.failed ? error_out_of_memory() : load(context, &from, array);
    text_free(&contents);
    return status;
}

static wf_status load_file(wf_context *context, FILE *file, wf_array *array)
{
    struct stat facts;
    if (fstat(fileno(file), &facts) != 0)
        return system_failure();
    if (!S_ISREG(facts.st_mode))
        return load_stream(context, file, array);
    source from = {.file = file, .remaining = (uint64_t)facts.st_size};
    return load(context, &from, array);
}

/* Ranks agree that each has loaded an array of the same type and shape. */
static wf_array conclude(wf_context *context, const char *name, wf_status status, wf_array array)
{
    if (status != WF_OK)
        error_format("cannot load %s: %s", name, wf_last_error());
    if (!context || !context->hooks)
        return status == WF_OK ? array : array_error(status);
    struct {
        wf_shape shape;
        int64_t dtype;
    } layout = {{0}, 0};
    char claim[HOOKS_CLAIM_BYTES] = "";
    if (status == WF_OK) {
        layout.shape = wf_shape_of(array);
        layout.dtype = wf_dtype_of(array);
        snprintf(claim, sizeof claim, "loads %s %s from %s", wf_dtype_name(wf_dtype_of(array)),
                 SHAPE_TEXT(layout.shape.rank, layout.shape.extents), name);
    }
    status = context->hooks->agree(context, status, hash_bytes(&layout, sizeof layout), claim);
    if (status != WF_OK) {
        wf_release(array);
        return array_error(status);
    }
    return array;
}

wf_array npy_load_rows(wf_context *context, const char *path, wf_status opened,
                       const npy_reader *file, npy_row_splitter *split)
{
    wf_array array = {0, 0};
    source from = {.reader = file, .split = split, .remaining = file->bytes};
    const wf_status status = opened == WF_OK ? load(context, &from, &array) : opened;
    return conclude(context, path, status, array);
}

wf_array wf_load_npy(wf_context *context, const char *path)
{
    if (!path)
        return array_error(error_set(WF_ERROR_ARGUMENT, "the path to load is NULL"));
    wf_array array = {0, 0};
    FILE *file = fopen(path, "rbe");
    const wf_status status = file ? load_file(context, file, &array) : system_failure();
    if (file)
        fclose(file);
    return conclude(context, path, status, array);
}

wf_array wf_load_npy_memory(wf_context *context, const void *contents, size_t bytes)
{
    if (!contents)
        return array_error(error_set(WF_ERROR_ARGUMENT, "the .npy contents are NULL"));
    wf_array array = {0, 0};
    source from = {.memory = contents, .remaining = bytes};
    const wf_status status = load(context, &from, &array);
    return conclude(context, ".npy data", status, array);
}
