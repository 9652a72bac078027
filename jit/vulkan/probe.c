#include "jit/vulkan/probe.h"

#include "codegen/c/glsl.h"
#include "codegen/emit.h"
#include "jit/disk_cache.h"
#include "jit/gpu/written.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CASES = 8192, OPERANDS = 3 };

/* The first four are the basic ones, without which a type is refused. */
typedef enum trial {
    TRY_ARITHMETIC,
    TRY_PRODUCT,
    TRY_COMPARISON,
    TRY_CONVERSION,
    TRY_DIVISION,
    TRY_DIVISION_BY_CONSTANT,
    TRY_ROOT,
    TRY_FMA,
    TRY_NORMAL_FMA,
    TRY_WIDE_DIVISION,
    TRY_CORRECTED_ROOT,
    TRY_CONSTANT_ZERO,
    TRY_SHUFFLE,
    TRIAL_COUNT
} trial;

/* Each line of RESULT is a trial, in their order. */
// clang-format off
static const char *const source[] = {
    "#define RESULT(value) AT(real, results, next) = value; next += CASES",
    "DECLARATIONS",
    GLSL_ROOT,
    "BODY",
    "    const int own = BLOCK * THREADS + THREAD;",
    "    const real x = AT(real, operands, own), y = AT(real, operands, own + CASES);",
    "    const real z = AT(real, operands, own + 2 * CASES);",
    "    int next = own;",
    "    RESULT(x * y + z);",
    "    RESULT(z * x);",
    "    RESULT(x != x ? z : x < y ? x : y);",
    "    RESULT(own % 2 == 0 ? real(AT(i64, operands, own / 2)) : real(wide(x) * wide(z)));",
    "    RESULT(x / y);",
    "    RESULT(x / real(7));",
    "    RESULT(sqrt(x));",
    "    RESULT(fma(x, y, z));",
    "    RESULT(own >= CASES / 2 && own % 4 >= 2 ? fma(x, y, z) : real(1));",
    "    RESULT(real(wide(y) / wide(z)));",
    "    RESULT(real(root_f32(float(x))));",
    "    RESULT(y < 0 ? x * real(0) : y > 0 ? x + real(0) : real(0) / x);",
    "    RESULT(WARP > 1 ? subgroupShuffleXor(x, WARP / 2) : x);",
    "END",
    NULL,
};
// clang-format on

typedef struct experiment {
    wf_dtype type;
    int warp_size;
    union {
        float narrow[(OPERANDS + TRIAL_COUNT) * CASES];
        double wide[(OPERANDS + TRIAL_COUNT) * CASES];
        int64_t whole[CASES];
    } rows; /* the operands, and then the results */
} experiment;

static double element(const experiment *self, int row, int at)
{
    return self->type == WF_F32 ? self->rows.narrow[row * CASES + at]
                                : self->rows.wide[row * CASES + at];
}

/* Every triple of the special values comes first. Of the rest, half span the type's range, and half
 * are near 1, where the terms of a sum overlap. */
static double choose_operand(wf_dtype type, int row, int at, uint64_t random)
{
    const bool is_wide = type == WF_F64;
    const double least = is_wide ? DBL_TRUE_MIN : FLT_TRUE_MIN,
                 normal = is_wide ? DBL_MIN : FLT_MIN;
    const double special[] = {0,          -0.0,      1,          -2,
                              INFINITY,   -INFINITY, NAN,        least,
                              -3 * least, normal,    normal / 3, is_wide ? DBL_MAX : FLT_MAX};
    enum { SPECIALS = sizeof special / sizeof special[0] };
    if (at < SPECIALS * SPECIALS * SPECIALS)
        return special[at / (row == 0 ? 1 : row == 1 ? SPECIALS : SPECIALS * SPECIALS) % SPECIALS];
    const int reach = at & 2 ? 2 : is_wide ? 1070 : 146;
    const double size =
        ldexp((double)(random >> 11), (int)(random >> 8 & 0xFFFF) % (2 * reach) - reach - 53);
    return random >> 7 & 1 ? -size : size;
}

static void choose_operands(experiment *self)
{
    uint64_t random = 1;
    for (int at = 0; at < OPERANDS * CASES; at++) {
        random ^= random << 13;
        random ^= random >> 7;
        random ^= random << 17;
        const double value = choose_operand(self->type, at / CASES, at % CASES, random);
        if (self->type == WF_F32)
            self->rows.narrow[at] = (float)value;
        else
            self->rows.wide[at] = value;
    }
}

static double round_to(wf_dtype type, double value)
{
    return type == WF_F32 ? (float)value : value;
}

/* float64 has digits enough that rounding its sum, quotient or root to float32 rounds correctly. */
static double expect(const experiment *self, trial which, int at)
{
    const wf_dtype type = self->type;
    const double x = element(self, 0, at), y = element(self, 1, at), z = element(self, 2, at);
    const int64_t whole = self->rows.whole[at / 2];
    switch (which) {
    case TRY_ARITHMETIC:
        return round_to(type, x * y) + z;
    case TRY_PRODUCT:
        return z * x;
    case TRY_COMPARISON:
        return isnan(x) ? z : x < y ? x : y;
    case TRY_CONVERSION:
        if (at % 2 == 1)
            return x * z;
        return type == WF_F32 ? (float)whole : (double)whole;
    case TRY_DIVISION:
        return x / y;
    case TRY_DIVISION_BY_CONSTANT:
        return x / 7;
    case TRY_ROOT:
        return sqrt(x);
    case TRY_FMA:
        return type == WF_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    case TRY_NORMAL_FMA: /* of the operands near 1 */
        return at >= CASES / 2 && at % 4 >= 2 ? expect(self, TRY_FMA, at) : 1;
    case TRY_WIDE_DIVISION:
        return y / z;
    case TRY_CORRECTED_ROOT:
        return round_to(WF_F32, sqrt(round_to(WF_F32, x)));
    case TRY_CONSTANT_ZERO:
        return y < 0 ? x * 0.0 : y > 0 ? x + 0.0 : 0.0 / x;
    default:
        return element(self, 0, at ^ self->warp_size / 2);
    }
}

/* A bit for each trial. */
static uint32_t find_failures(const experiment *self)
{
    uint32_t failures = 0;
    for (int which = 0; which < TRIAL_COUNT; which++) {
        for (int at = 0; at < CASES; at++) {
            const double wanted = round_to(self->type, expect(self, (trial)which, at));
            const double got = element(self, OPERANDS + which, at);
            if (isnan(wanted) ? !isnan(got) : got != wanted || !signbit(got) != !signbit(wanted))
                failures |= 1U << which;
        }
    }
    return failures;
}

static wf_status launch_trials(connection *link, const kernel *description, void *code,
                               experiment *self)
{
    const size_t row_bytes = CASES * wf_dtype_size(self->type);
    void *memory = NULL;
    TRY(vulkan_backend.allocate(link, sizeof self->rows, &memory));
    const uint64_t words[] = {(uintptr_t)memory, (uintptr_t)memory + OPERANDS * row_bytes};
    const launch request = {.words = words, .tasks = CASES / description->device.block_size};
    wf_status status = vulkan_backend.upload(link, memory, &self->rows, OPERANDS * row_bytes);
    if (status == WF_OK)
        status = vulkan_backend.launch(link, code, description, &request, NULL);
    if (status == WF_OK)
        status = vulkan_backend.download(link, &self->rows, memory,
                                         (OPERANDS + TRIAL_COUNT) * row_bytes);
    vulkan_backend.deallocate(link, memory, sizeof self->rows);
    return status;
}

static wf_status build_and_launch(connection *link, const kernel *description, experiment *self)
{
    text written = {0};
    compilation job = {.description = description};
    wf_status status = emit_source(description, &written);
    job.source = text_view(&written);
    if (status == WF_OK)
        status = vulkan_backend.compile(link, &job);
    if (status == WF_OK)
        status = vulkan_backend.load(link, description, &job.binary, &job.code);
    if (status == WF_OK) {
        status = launch_trials(link, description, job.code, self);
        vulkan_backend.unload(link, job.code);
    }
    text_free(&written);
    text_free(&job.binary);
    return status;
}

static wf_status run_trials(connection *link, wf_dtype type, uint32_t *failures)
{
    const target *traits = &link->capabilities;
    char definitions[256];
    snprintf(definitions, sizeof definitions,
             "#define CASES %d\n#define WARP %d\n#define wide %s\n%s", CASES, traits->warp_size,
             traits->features & TARGET_FLOAT64 ? "double" : "float",
             traits->warp_size > 1 ? "" : "#define subgroupShuffleXor(value, distance) value\n");
    const written_kernel trials = {.definitions = definitions,
                                   .types = (const written_type[]){{"real", type}, {0}},
                                   .buffers = (const char *const[]){"operands", "results", NULL},
                                   .numbers = (const char *const[]){NULL},
                                   .source = source};
    kernel *description = NULL;
    TRY(written_kernel_describe(traits, &trials, &description));
    experiment *self = malloc(sizeof *self);
    wf_status status = self ? WF_OK : error_out_of_memory();
    if (status == WF_OK) {
        self->type = type;
        self->warp_size = traits->warp_size;
        choose_operands(self);
        status = build_and_launch(link, description, self);
    }
    if (status == WF_OK)
        *failures = find_failures(self);
    free(self);
    free(description);
    return status;
}

static bool fails(uint32_t failures, trial first, trial last)
{
    return failures & ((2U << last) - (1U << first));
}

wf_status probe_device_again(connection *link)
{
    target *traits = &link->capabilities;
    const bool has_float64 = traits->features & TARGET_FLOAT64;
    uint32_t narrow = 0, wide = 0;
    TRY(run_trials(link, WF_F32, &narrow));
    if (has_float64)
        TRY(run_trials(link, WF_F64, &wide));

    const bool can_widen = has_float64 && !fails(narrow, TRY_WIDE_DIVISION, TRY_WIDE_DIVISION);
    if (fails(narrow, TRY_ARITHMETIC, TRY_CONVERSION))
        traits->features |= TARGET_INEXACT_FLOAT32;
    if (fails(narrow, TRY_DIVISION, TRY_DIVISION_BY_CONSTANT))
        traits->features |= can_widen ? TARGET_WIDENED_DIVISION : TARGET_INEXACT_FLOAT32;
    if (fails(narrow, TRY_ROOT, TRY_ROOT))
        traits->features |= fails(narrow, TRY_CORRECTED_ROOT, TRY_CORRECTED_ROOT)
                                ? TARGET_INEXACT_ROOT32
                                : TARGET_CORRECTED_ROOT;
    if (fails(wide, TRY_ARITHMETIC, TRY_DIVISION_BY_CONSTANT))
        traits->features |= TARGET_INEXACT_FLOAT64;
    if (fails(wide, TRY_ROOT, TRY_ROOT))
        traits->features |= TARGET_INEXACT_ROOT64;
    if (!fails(wide, TRY_FMA, TRY_FMA) && !fails(narrow, TRY_NORMAL_FMA, TRY_NORMAL_FMA))
        traits->features |=
            TARGET_FMA | (fails(narrow, TRY_FMA, TRY_FMA) ? TARGET_FLUSHING_FMA : 0);
    if (fails(narrow | wide, TRY_CONSTANT_ZERO, TRY_CONSTANT_ZERO))
        traits->features |= TARGET_FOLDS_ZEROS;
    if (fails(narrow | wide, TRY_SHUFFLE, TRY_SHUFFLE))
        traits->warp_size = 1;
    return WF_OK;
}

static wf_status recall_or_probe(connection *link)
{
    text key = {0}, kept = {0};
    text_print(&key, "%s\nvulkan floats\n%s", generator_build_id, text_view(&link->identity));
    wf_status status = WF_OK;
    if (disk_cache_read(&key, &kept) && kept.length == sizeof(target)) {
        memcpy(&link->capabilities, kept.characters, sizeof(target));
    } else if ((status = probe_device_again(link)) == WF_OK) {
        text_free(&kept);
        text_append_bytes(&kept, &link->capabilities, sizeof(target));
        disk_cache_write(&key, &kept);
    }
    text_free(&key);
    text_free(&kept);
    return status;
}

wf_status probe_device(connection *link)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static target known[BACKEND_MAX_DEVICES];
    target *answer = &known[link->index];
    pthread_mutex_lock(&lock);
    if (answer->block_size > 0)
        link->capabilities = *answer;
    const wf_status status = answer->block_size > 0 ? WF_OK : recall_or_probe(link);
    if (status == WF_OK)
        *answer = link->capabilities;
    pthread_mutex_unlock(&lock);
    return status;
}
