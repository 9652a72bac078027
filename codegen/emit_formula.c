/* A description, read back as the formula that it computes. A buffer is shown with its index
 * unless that is simply the one that the outputs have. */
#include "codegen/emitters.h"
#include "codegen/names.h"
#include "codegen/phrase.h"

#include <string.h>

enum { LONGEST_UNNAMED = 60 };

static phrase constant_phrase(arena *scratch, const kernel_value *constant)
{
    const wf_dtype type = constant->type == TYPE_INDEX ? WF_I64 : (wf_dtype)constant->type;
    if (type == WF_BOOL)
        return phrase_atom(constant->detail ? "True" : "False");
    char *digits = ARENA_NEW(scratch, char, SCALAR_TEXT_BYTES);
    scalar_format(type, scalar_decode(type, constant->detail), digits);
    return phrase_atom(digits);
}

static phrase operation_phrase(arena *scratch, const kernel_value *value, phrase *x)
{
    const operation_row *row = &operation_table[value->operation];
    if (value->operation == OP_CAST)
        return value->type == TYPE_INDEX
                   ? x[0]
                   : phrase_call(scratch, wf_dtype_name((wf_dtype)value->type), 1, x);
    if (row->form == FORM_INFIX)
        return phrase_infix(scratch, x[0], row->c, x[1]);
    if (row->form == FORM_PREFIX)
        return phrase_prefix(scratch, row->c, x[0]);
    return phrase_call(scratch, row->name, row->arity, x);
}

static phrase reduction_phrase(arena *scratch, const kernel *description, const kernel_value *value,
                               phrase reduced)
{
    const kernel_stage *stage = &description->stages[value->stage];
    const char *loops = name_loop(scratch, stage->first_loop);
    for (int32_t loop = stage->first_loop + 1; loop <= stage_last_loop(stage); loop++)
        loops = arena_print(scratch, "%s, %s", loops, name_loop(scratch, loop));
    const char *kind = value->kind == VALUE_REDUCE ? ""
                       : value->detail             ? "earlier_"
                                                   : "cumulative_";
    return phrase_atom(arena_print(scratch, "%s%s(%s for %s)", kind,
                                   reduction_name(value->operation), reduced.words, loops));
}

static bool needs_indices(const kernel *description)
{
    int32_t address = NO_VALUE;
    for (int32_t at = 0; at < description->value_count; at++) {
        const kernel_value *each = &description->values[at];
        if ((each->kind != VALUE_LOAD && each->kind < VALUE_STORE) ||
            kernel_is_local(description, each->detail))
            continue;
        if (address != NO_VALUE && each->operands[0] != address)
            return true;
        address = each->operands[0];
    }
    return false;
}

static phrase phrase_of(arena *scratch, const kernel *description, bool indexed,
                        const kernel_value *value, phrase *x)
{
    switch (value->kind) {
    case VALUE_CONSTANT:
        return constant_phrase(scratch, value);
    case VALUE_PARAMETER:
        return phrase_atom(name_parameter(scratch, description, (int32_t)value->detail));
    case VALUE_LOOP:
    case VALUE_TILE_OFFSET:
        return phrase_atom(name_loop(scratch, (int32_t)value->detail));
    case VALUE_OPERATION:
        return operation_phrase(scratch, value, x);
    case VALUE_QUOTIENT:
        return phrase_infix(scratch, x[0], "//", x[1]);
    case VALUE_MODULO:
    case VALUE_WRAP:
        return phrase_infix(scratch, x[0], "%", x[1]);
    case VALUE_CLAMP:
        return phrase_call(scratch, "clip", 3, (const phrase[]){x[0], phrase_atom("0"), x[1]});
    case VALUE_OUTSIDE:
        return phrase_call(scratch, "outside", 3, (const phrase[]){x[0], phrase_atom("0"), x[1]});
    case VALUE_SCAN:
    case VALUE_REDUCE:
        return reduction_phrase(scratch, description, value, x[0]);
    default: {
        const char *buffer = name_parameter(scratch, description, (int32_t)value->detail);
        return phrase_atom(indexed || kernel_is_local(description, value->detail)
                               ? arena_print(scratch, "%s[%s]", buffer, x[0].words)
                               : buffer);
    }
    }
}

/* A stage that accumulates or transposes a tile only changes how its value is fetched. */
static bool is_for_tile(const kernel *description, int32_t value)
{
    return value != NO_VALUE && value_is_result(&description->values[value]) &&
           description->stages[description->values[value].stage].schedule.level != AT_ELEMENT &&
           !kernel_is_tiled(description) && !description->stages[1].schedule.carries;
}

/* How often each value is used, leaving out the versions for interiors. */
static int32_t *count_uses(arena *scratch, const kernel *description)
{
    int32_t *uses = ARENA_NEW(scratch, int32_t, description->value_count);
    for (int32_t at = description->value_count - 1; at >= 0; at--) {
        const kernel_value *each = &description->values[at];
        if (value_is_result(each) && !value_is_for_interior(each) && uses[at] == 0)
            uses[at] = 1;
        for (int which = 0; uses[at] > 0 && which < OPERAND_AFTER; which++)
            if (each->operands[which] != NO_VALUE)
                uses[each->operands[which]]++;
    }
    return uses;
}

void emit_formula_lines(arena *scratch, const kernel *description, const char *prefix, text *out)
{
    const int32_t count = description->value_count;
    const int32_t *uses = count_uses(scratch, description);
    int32_t named = 0, carries = 0;
    phrase *phrases = ARENA_NEW(scratch, phrase, count);
    const bool indexed = needs_indices(description);
    for (int32_t at = 0; at < count; at++) {
        const kernel_value *value = &description->values[at];
        if (uses[at] == 0)
            continue;
        phrase x[VALUE_OPERANDS];
        for (int which = 0; which < VALUE_OPERANDS; which++)
            x[which] = value->operands[which] == NO_VALUE ? phrase_atom("")
                                                          : phrases[value->operands[which]];
        if (value->kind == VALUE_CARRY || value->kind == VALUE_NEXT || value->kind == VALUE_WHILE) {
            phrases[at] = value->kind == VALUE_CARRY
                              ? phrase_atom(arena_print(scratch, "c%d", carries++))
                              : x[1];
            text_print(out, "%s%s %s%s%s\n", prefix,
                       value->kind == VALUE_CARRY  ? "first"
                       : value->kind == VALUE_NEXT ? "next"
                                                   : "while",
                       phrases[at].words, value->kind == VALUE_WHILE ? "" : " = ", x[0].words);
            continue;
        }
        const bool is_fetched =
            value->kind == VALUE_LOAD && is_for_tile(description, value->operands[OPERAND_AFTER]);
        phrases[at] =
            is_fetched ? x[OPERAND_AFTER] : phrase_of(scratch, description, indexed, value, x);
        const bool is_shared =
            uses[at] > 1 && value->type != TYPE_INDEX &&
            (value->kind == VALUE_OPERATION || value->kind == VALUE_REDUCE ||
             value->kind == VALUE_SCAN ||
             (is_fetched &&
              description->values[value->operands[OPERAND_AFTER]].kind == VALUE_REDUCE));
        if (value->kind == VALUE_STORE && is_for_tile(description, at)) {
            phrases[at] = x[1];
        } else if (value->kind >= VALUE_STORE) {
            if (value->kind == VALUE_SCATTER && value->operation != OP_REPLACE)
                x[1] = operation_phrase(scratch, value, (phrase[]){phrases[at], x[1], x[2]});
            text_print(out, "%s%s = %s\n", prefix, phrases[at].words, x[1].words);
        } else if (is_shared || strlen(phrases[at].words) > LONGEST_UNNAMED) {
            const char *name = arena_print(scratch, "v%d", named++);
            text_print(out, "%s%s = %s\n", prefix, name, phrases[at].words);
            phrases[at] = phrase_atom(name);
        }
    }
}
