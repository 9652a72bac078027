/* Each function has one core for each type: a vector routine at the native width, or else the C
 * library's scalar one. Every lane count is an adapter around that core, so all give its bits.
 * A few float32 functions are written out instead, and call that adapter for rare arguments only.
 */
#include "codegen/math/functions.h"

#include "codegen/math/inline.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

typedef enum math_flag {
    MATH_SCALAR_ONLY = 1 << 0,
    MATH_THROUGH_DOUBLE = 1 << 1, /* the C library's float form is not within 4 ULP */
    MATH_RETURNS_SIGN = 1 << 2,   /* called in its _r form, which writes no global */
    MATH_THROUGH_LONG = 1 << 3    /* nor is its double form within 4 ULP */
} math_flag;

typedef struct math_function {
    const char *name;
    int arity;
    unsigned flags;
} math_function;

/* Row n has bits 2n (float32) and 2n + 1 (float64) of a target's `vector_functions`. */
static const math_function functions[] = {
    {"acos", 1, 0},
    {"acosh", 1, 0},
    {"asin", 1, 0},
    {"asinh", 1, 0},
    {"atan", 1, 0},
    {"atanh", 1, 0},
    {"cbrt", 1, 0},
    {"cos", 1, 0},
    {"cosh", 1, 0},
    {"erf", 1, 0},
    {"erfc", 1, 0},
    {"exp", 1, 0},
    {"exp2", 1, 0},
    {"expm1", 1, 0},
    {"log", 1, 0},
    {"log10", 1, 0},
    {"log1p", 1, 0},
    {"log2", 1, 0},
    {"sin", 1, 0},
    {"sinh", 1, 0},
    {"tan", 1, 0},
    {"tanh", 1, 0},
    {"atan2", 2, 0},
    {"hypot", 2, 0},
    {"pow", 2, 0},
    {"fmod", 2, MATH_SCALAR_ONLY},
    {"tgamma", 1, MATH_SCALAR_ONLY | MATH_THROUGH_DOUBLE},
    {"lgamma", 1, MATH_SCALAR_ONLY | MATH_THROUGH_DOUBLE | MATH_THROUGH_LONG | MATH_RETURNS_SIGN}};
enum { FUNCTION_COUNT = sizeof functions / sizeof functions[0], SPELLING_BYTES = 64 };

typedef struct spelling {
    char characters[SPELLING_BYTES];
} spelling;

/* One function in one type, as it is being written. */
typedef struct routine {
    const math_function *function;
    wf_dtype type;
    int core_lanes;
    char core[SPELLING_BYTES]; /* the symbol that adapters call */
    text *out;
} routine;

static int native_lanes(const target *device, wf_dtype type)
{
    return device->vector_bytes / (type == WF_F32 ? 4 : 8);
}

bool llvm_math_symbol(const target *device, int bit, char symbol[MATH_SYMBOL_BYTES])
{
    if (bit < 0 || bit >= 2 * FUNCTION_COUNT || (functions[bit / 2].flags & MATH_SCALAR_ONLY))
        return false;
    const math_function *function = &functions[bit / 2];
    const wf_dtype type = bit % 2 ? WF_F64 : WF_F32;
    /* The vector function ABI's letters for SSE, AVX2 and AVX-512, and for Advanced SIMD. */
    const int letter = device->features & TARGET_X86 ? "bde"[device->vector_bytes / 32] : 'n';
    snprintf(symbol, MATH_SYMBOL_BYTES, "_ZGV%cN%d%s_%s%s", letter, native_lanes(device, type),
             function->arity == 2 ? "vv" : "v", function->name, type == WF_F32 ? "f" : "");
    return true;
}

static spelling spell_type(wf_dtype type, int lanes)
{
    spelling result;
    const char *element = type == WF_F32 ? "float" : "double";
    if (lanes == 1)
        snprintf(result.characters, SPELLING_BYTES, "%s", element);
    else
        snprintf(result.characters, SPELLING_BYTES, "<%d x %s>", lanes, element);
    return result;
}

/* Writes "(T %x<suffix>, T %y<suffix>", and leaves the list open. */
static void write_operands(const routine *self, const char *type, const char *suffix)
{
    for (int i = 0; i < self->function->arity; i++)
        text_print(self->out, "%s%s %%%c%s", i ? ", " : "(", type, "xy"[i], suffix);
}

static void call_core(const routine *self, const char *suffix)
{
    const spelling type = spell_type(self->type, self->core_lanes);
    text_print(self->out, "  %%result%s = call %s @%s", suffix, type.characters, self->core);
    write_operands(self, type.characters, suffix);
    text_append(self->out, ")\n");
}

static void begin_definition(const routine *self, const char *symbol, int lanes)
{
    const spelling type = spell_type(self->type, lanes);
    text_print(self->out, "\ndefine internal %s @%s", type.characters, symbol);
    write_operands(self, type.characters, "");
    text_append(self->out, ") #0 {\nentry:\n");
}

static void end_definition(const routine *self, int lanes, const char *value)
{
    text_print(self->out, "  ret %s %s\n}\n", spell_type(self->type, lanes).characters, value);
}

/* "nobuiltin" stops LLVM folding a constant argument to other bits than the routine gives. */
static void declare(const routine *self, const char *symbol, const char *type)
{
    text_print(self->out, "\ndeclare %s @%s", type, symbol);
    write_operands(self, type, "");
    text_append(self->out, self->function->flags & MATH_RETURNS_SIGN
                               ? ", ptr) nounwind nobuiltin\n"
                               : ") nounwind readnone willreturn nobuiltin\n");
}

/* A core that calls the double form, or for float64 perhaps the long double one. */
static void define_through_double(routine *self, bool declared)
{
    const bool sign = self->function->flags & MATH_RETURNS_SIGN, narrow = self->type == WF_F32;
    const bool has_long = self->function->flags & MATH_THROUGH_LONG, is_long = has_long && !narrow;
    const char *own = narrow ? "float" : "double";
    const char *wide = !is_long ? "double" : LDBL_MANT_DIG == 64 ? "x86_fp80" : "fp128";
    const bool widens = narrow || is_long;
    char callee[SPELLING_BYTES];
    snprintf(callee, sizeof callee, "%s%s%s", self->function->name, is_long ? "l" : "",
             sign ? "_r" : "");
    if (!declared || has_long)
        declare(self, callee, wide);
    snprintf(self->core, sizeof self->core, "weft.%s.core%d", self->function->name,
             narrow ? 32 : 64);
    begin_definition(self, self->core, 1);
    if (sign)
        text_append(self->out, "  %sign = alloca i32\n");
    if (widens)
        text_print(self->out, "  %%wide = fpext %s %%x to %s\n", own, wide);
    text_print(self->out, "  %%result = call %s @%s(%s %s%s)\n", wide, callee, wide,
               widens ? "%wide" : "%x", sign ? ", ptr %sign" : "");
    if (widens)
        text_print(self->out, "  %%narrow = fptrunc %s %%result to %s\n", wide, own);
    end_definition(self, 1, widens ? "%narrow" : "%result");
}

static void define_core(routine *self, const target *device, bool other_type_defined)
{
    const int bit = 2 * (int)(self->function - functions) + (self->type == WF_F64);
    self->core_lanes = 1;
    if (self->function->flags & MATH_THROUGH_DOUBLE) {
        define_through_double(self, other_type_defined);
        return;
    }
    if ((device->vector_functions >> bit & 1) && llvm_math_symbol(device, bit, self->core))
        self->core_lanes = native_lanes(device, self->type);
    else
        snprintf(self->core, sizeof self->core, "%s%s", self->function->name,
                 self->type == WF_F32 ? "f" : "");
    declare(self, self->core, spell_type(self->type, self->core_lanes).characters);
}

/* Ends a shufflevector whose lane i takes lane `first` + i modulo `period`. */
static void write_mask(text *out, int lanes, int first, int period)
{
    text_print(out, ", <%d x i32> <", lanes);
    for (int i = 0; i < lanes; i++)
        text_print(out, "%si32 %d", i ? ", " : "", first + i % period);
    text_append(out, ">\n");
}

static void write_selection(const routine *self, const char *source, int source_lanes, int lanes,
                            int first)
{
    const spelling type = spell_type(self->type, source_lanes);
    text_print(self->out, "shufflevector %s %s, %s poison", type.characters, source,
               type.characters);
    write_mask(self->out, lanes, first, lanes < source_lanes ? lanes : source_lanes);
}

static void adapt_by_broadcasting(const routine *self)
{
    const spelling wide = spell_type(self->type, self->core_lanes);
    for (int i = 0; i < self->function->arity; i++) {
        const char name = "xy"[i];
        text_print(self->out, "  %%%c.first = insertelement %s poison, %s %%%c, i32 0\n", name,
                   wide.characters, spell_type(self->type, 1).characters, name);
        text_print(self->out,
                   "  %%%c.all = shufflevector %s %%%c.first, %s poison, <%d x i32> "
                   "zeroinitializer\n",
                   name, wide.characters, name, wide.characters, self->core_lanes);
    }
    call_core(self, ".all");
    text_print(self->out, "  %%result = extractelement %s %%result.all, i32 0\n", wide.characters);
}

/* The spare lanes repeat real arguments, so they never send the routine down a slow path. */
static void adapt_by_repeating(const routine *self, int lanes)
{
    for (int i = 0; i < self->function->arity; i++) {
        text_print(self->out, "  %%%c.all = ", "xy"[i]);
        write_selection(self, i ? "%y" : "%x", lanes, self->core_lanes, 0);
    }
    call_core(self, ".all");
    text_append(self->out, "  %result = ");
    write_selection(self, "%result.all", self->core_lanes, lanes, 0);
}

/* The pieces are the leaves of a binary tree, in which node n joins nodes 2n and 2n + 1. */
static void adapt_by_splitting(const routine *self, int lanes)
{
    const int pieces = lanes / self->core_lanes;
    for (int piece = 0; piece < pieces; piece++) {
        char suffix[16];
        snprintf(suffix, sizeof suffix, ".%d", pieces + piece);
        for (int i = 0; i < self->function->arity; i++) {
            text_print(self->out, "  %%%c%s = ", "xy"[i], suffix);
            write_selection(self, i ? "%y" : "%x", lanes, self->core_lanes,
                            piece * self->core_lanes);
        }
        call_core(self, suffix);
    }
    for (int level = pieces / 2; level >= 1; level /= 2) {
        const int width = lanes / level;
        const spelling half = spell_type(self->type, width / 2);
        for (int node = level; node < 2 * level; node++) {
            text_print(self->out, node == 1 ? "  %%result" : "  %%result.%d", node);
            text_print(self->out, " = shufflevector %s %%result.%d, %s %%result.%d",
                       half.characters, 2 * node, half.characters, 2 * node + 1);
            write_mask(self->out, width, 0, width);
        }
    }
}

static void adapt_by_looping(const routine *self, int lanes)
{
    const spelling vector_type = spell_type(self->type, lanes), scalar = spell_type(self->type, 1);
    const char *vector = vector_type.characters, *element = scalar.characters;
    text *out = self->out;
    for (int i = 0; i < self->function->arity; i++) {
        text_print(out, "  %%%c.lanes = alloca %s\n", "xy"[i], vector);
    }
    for (int i = 0; i < self->function->arity; i++)
        text_print(out, "  store %s %%%c, ptr %%%c.lanes, align 8\n", vector, "xy"[i], "xy"[i]);
    text_append(out, "  br label %each\neach:\n  %lane = phi i64 [0, %entry], [%next, %each]\n");
    for (int i = 0; i < self->function->arity; i++) {
        const char name = "xy"[i];
        text_print(out, "  %%%c.at = getelementptr %s, ptr %%%c.lanes, i64 %%lane\n", name, element,
                   name);
        text_print(out, "  %%%c.one = load %s, ptr %%%c.at\n", name, element, name);
    }
    call_core(self, ".one");
    text_print(out,
               "  store %s %%result.one, ptr %%x.at\n"
               "  %%next = add i64 %%lane, 1\n"
               "  %%more = icmp ult i64 %%next, %d\n"
               "  br i1 %%more, label %%each, label %%done\n"
               "done:\n"
               "  %%result = load %s, ptr %%x.lanes, align 8\n",
               element, lanes, vector);
}

static spelling spell_symbol(const routine *self, const char *family, int lanes)
{
    spelling symbol;
    const char *name = self->function->name;
    const int bits = self->type == WF_F32 ? 32 : 64;
    if (lanes == 1)
        snprintf(symbol.characters, SPELLING_BYTES, "%s.%s.f%d", family, name, bits);
    else
        snprintf(symbol.characters, SPELLING_BYTES, "%s.%s.v%df%d", family, name, lanes, bits);
    return symbol;
}

static void define_adapter(const routine *self, const char *symbol, int lanes)
{
    begin_definition(self, symbol, lanes);
    if (lanes == self->core_lanes)
        call_core(self, "");
    else if (self->core_lanes == 1)
        adapt_by_looping(self, lanes);
    else if (lanes == 1)
        adapt_by_broadcasting(self);
    else if (lanes < self->core_lanes)
        adapt_by_repeating(self, lanes);
    else
        adapt_by_splitting(self, lanes);
    end_definition(self, lanes, "%result");
}

/* The lane counts asked for, as a mask: each is a power of two. */
static int lanes_used(const math_use *uses, size_t count, const char *name, wf_dtype type)
{
    int mask = 0;
    for (size_t i = 0; i < count; i++)
        if (uses[i].type == type && strcmp(uses[i].name, name) == 0)
            mask |= uses[i].lanes;
    return mask;
}

static void define_inlined(const routine *self, const inlined_function *inlined, int lanes)
{
    const spelling library = spell_symbol(self, "library", lanes);
    if (inlined->needs_library)
        define_adapter(self, library.characters, lanes);
    builder code = {.out = self->out, .lanes = lanes};
    term arguments[2];
    term_begin_function(&code, spell_symbol(self, "weft", lanes).characters, self->function->arity,
                        arguments);
    term_return(&code, inlined->write(&code, arguments, library.characters));
}

/* Defines the function at each lane count in `mask`. Says whether it is inlined. */
static bool define_routine(routine *self, const target *device, int mask, bool other_type_defined)
{
    const inlined_function *inlined =
        self->type == WF_F32 && (device->features & TARGET_FMA)
            ? inlined_function_find(self->function->name, device->features & TARGET_FAST_MATH)
            : NULL;
    if (!inlined || inlined->needs_library)
        define_core(self, device, other_type_defined);
    for (int lanes = 1; lanes <= mask; lanes *= 2) {
        if ((mask & lanes) && inlined)
            define_inlined(self, inlined, lanes);
        else if (mask & lanes)
            define_adapter(self, spell_symbol(self, "weft", lanes).characters, lanes);
    }
    return inlined != NULL;
}

void llvm_math_define(const target *device, const math_use *uses, size_t count, text *out)
{
    int inlined_lanes = 0;
    for (int row = 0; row < FUNCTION_COUNT; row++) {
        bool defined = false;
        for (wf_dtype type = WF_F32; type <= WF_F64; type++) {
            const int mask = lanes_used(uses, count, functions[row].name, type);
            routine self = {.function = &functions[row], .type = type, .out = out};
            if (mask != 0 && define_routine(&self, device, mask, defined))
                inlined_lanes |= mask;
            defined |= mask != 0;
        }
    }
    for (int lanes = 1; lanes <= inlined_lanes; lanes *= 2)
        if (inlined_lanes & lanes)
            term_declare_fma(&(builder){.out = out, .lanes = lanes});
}
