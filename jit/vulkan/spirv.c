/* A module is a header and then instructions, whose first word holds their length and opcode.
 * Capabilities come first, then the entry point, its modes, decorations, types and code. */
#include "jit/vulkan/spirv.h"

#include "jit/vulkan/spirv_api.h"

#include <string.h>

enum { HEADER_WORDS = 5, MOST_WORDS_READ = 5 };

typedef struct instruction {
    uint32_t opcode, length;
    uint32_t words[MOST_WORDS_READ];
    const char *bytes;
} instruction;

/* Steps from one instruction to the next, starting from all zero. False at the end. */
static bool advance(const text *module, instruction *each)
{
    each->bytes = each->bytes ? each->bytes + sizeof(uint32_t) * each->length
                              : module->characters + sizeof(uint32_t) * HEADER_WORDS;
    const size_t left = (size_t)(module->characters + module->length - each->bytes);
    memset(each->words, 0, sizeof each->words);
    memcpy(each->words, each->bytes, left < sizeof each->words ? left : sizeof each->words);
    each->opcode = each->words[0] & SpvOpCodeMask;
    each->length = each->words[0] >> SpvWordCountShift;
    return each->length > 0 && sizeof(uint32_t) * each->length <= left;
}

static void add(text *out, uint32_t opcode, uint32_t count, const uint32_t *operands)
{
    const uint32_t first = (count + 1) << SpvWordCountShift | opcode;
    text_append_bytes(out, &first, sizeof first);
    text_append_bytes(out, operands, count * sizeof *operands);
}

/* GLSL imports one set of extended instructions. */
static bool may_be_contracted(const instruction *each)
{
    return each->opcode == SpvOpFAdd || each->opcode == SpvOpFSub || each->opcode == SpvOpFMul ||
           each->opcode == SpvOpFDiv || each->opcode == SpvOpFNegate ||
           (each->opcode == SpvOpExtInst && each->words[4] == GLSLstd450Fma);
}

/* The kernel returns nothing. The other functions are maths, which relies on each rounding. */
static void forbid_contraction(const text *module, bool spares_kernel, text *out)
{
    uint32_t void_type = 0;
    bool is_spared = false;
    for (instruction each = {0}; advance(module, &each);) {
        if (each.opcode == SpvOpTypeVoid)
            void_type = each.words[1];
        if (each.opcode == SpvOpFunction)
            is_spared = spares_kernel && each.words[1] == void_type;
        if (!is_spared && may_be_contracted(&each))
            add(out, SpvOpDecorate, 2, (uint32_t[]){each.words[2], SpvDecorationNoContraction});
    }
}

static const struct {
    uint32_t capability, mode;
} controls[MODE_COUNT] = {
    [MODE_KEEPS_SUBNORMALS] = {SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve},
    [MODE_KEEPS_SPECIALS] = {SpvCapabilitySignedZeroInfNanPreserve,
                             SpvExecutionModeSignedZeroInfNanPreserve},
    [MODE_ROUNDS_TO_EVEN] = {SpvCapabilityRoundingModeRTE, SpvExecutionModeRoundingModeRTE}};

static void add_modes(const spirv_floats *device_floats, uint32_t entry, text *out)
{
    for (int control = 0; control < MODE_COUNT; control++)
        for (int wide = 0; wide < 2; wide++)
            if (device_floats->offers[control][wide])
                add(out, SpvOpExecutionMode, 3,
                    (uint32_t[]){entry, controls[control].mode, wide ? 64 : 32});
}

wf_status spirv_control_floats(const text *module, const spirv_floats *device_floats,
                               bool may_contract, text *out)
{
    const uint32_t magic = SpvMagicNumber;
    if (module->length < sizeof(uint32_t) * HEADER_WORDS ||
        memcmp(module->characters, &magic, sizeof magic) != 0)
        return error_set(WF_ERROR_COMPILE, "the shader compiler gave no SPIR-V");
    text_append_bytes(out, module->characters, sizeof(uint32_t) * HEADER_WORDS);
    for (int control = 0; control < MODE_COUNT; control++)
        if (device_floats->offers[control][0] || device_floats->offers[control][1])
            add(out, SpvOpCapability, 1, &controls[control].capability);
    bool is_decorated = false;
    for (instruction each = {0}; advance(module, &each);) {
        if (each.opcode == SpvOpCapability && each.words[1] == SpvCapabilityFloat64 &&
            !device_floats->has_float64)
            return error_set(WF_ERROR_UNAVAILABLE, "this device has no float64");
        if (each.opcode == SpvOpDecorate && !is_decorated) {
            forbid_contraction(module, may_contract, out);
            is_decorated = true;
        }
        text_append_bytes(out, each.bytes, sizeof(uint32_t) * each.length);
        if (each.opcode == SpvOpEntryPoint)
            add_modes(device_floats, each.words[2], out);
    }
    return out->failed ? error_out_of_memory() : WF_OK;
}
