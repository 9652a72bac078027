#include "jit/cpu/machine.h"

#include "support/library.h"

#include <stdio.h>
#include <string.h>

enum { CPU_ARGUMENT_BYTES = 16384 };

#ifdef __x86_64__
#include <cpuid.h>

static int native_vector_bytes(void)
{
    __builtin_cpu_init();
    /* Every CPU with these also converts float16. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return 16;
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    return wide ? 64 : 32;
}

static uint32_t features_at(int vector_bytes)
{
    return TARGET_X86 | (vector_bytes > 16 ? TARGET_FMA | TARGET_HALF_CONVERSION : 0);
}

void machine_model(char *model, size_t size)
{
    unsigned brand[13] = {0};
    for (unsigned *part = brand, leaf = 0x80000002; leaf <= 0x80000004; part += 4, leaf++)
        __get_cpuid(leaf, &part[0], &part[1], &part[2], &part[3]);
    const char *name = (const char *)brand + strspn((const char *)brand, " ");
    int length = (int)strlen(name);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    snprintf(model, size, "%.*s", length, name);
}
#else
static int native_vector_bytes(void)
{
    return 16;
}

static uint32_t features_at(int vector_bytes)
{
    (void)vector_bytes;
    return TARGET_FMA | TARGET_HALF_CONVERSION;
}

void machine_model(char *model, size_t size)
{
    snprintf(model, size, "64-bit Arm CPU");
}
#endif

/* 0 for an unknown setting. */
static int allowed_vector_bytes(void)
{
    const char *cap = environment_get("WEFT_CPU_FEATURES");
    if (!cap || strcmp(cap, "avx512") == 0)
        return 64;
    if (strcmp(cap, "avx2") == 0)
        return 32;
    return strcmp(cap, "sse2") == 0 ? 16 : 0;
}

wf_status machine_check_settings(void)
{
    if (allowed_vector_bytes() == 0)
        return error_set(WF_ERROR_ARGUMENT,
                         "WEFT_CPU_FEATURES is \"%.64s\": expected sse2, avx2 or avx512",
                         environment_get("WEFT_CPU_FEATURES"));
    return WF_OK;
}

const char *machine_baseline(const target *device)
{
    if (device->vector_bytes >= native_vector_bytes())
        return NULL;
    return device->vector_bytes == 32 ? "x86-64-v3" : "x86-64";
}

target machine_target(void)
{
    const int native = native_vector_bytes(), allowed = allowed_vector_bytes();
    const int vector_bytes = allowed > 0 && allowed < native ? allowed : native;
    return (target){.features = TARGET_FLOAT64 | features_at(vector_bytes),
                    .model = MODEL_VECTOR_CPU,
                    .language = LANGUAGE_LLVM,
                    .vector_bytes = vector_bytes,
                    .block_size = 1,
                    .argument_bytes = CPU_ARGUMENT_BYTES};
}
