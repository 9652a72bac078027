/* What each name stands for. Every assignment makes a new variable, and a name stands for its
 * latest. A def has names of its own for each call, and reads the rest where it was written. */
#include "src/formula/constants.h"
#include "src/formula/parser.h"
#include "support/hash.h"

name_scope *names_open(parser *state, name_scope *parent, size_t token_count)
{
    name_scope *opened = ARENA_NEW(state->scratch, name_scope, 1);
    *opened =
        (name_scope){.parent = parent, .bucket_count = token_count / 4 + 1, .depth = state->depth};
    opened->buckets = ARENA_NEW(state->scratch, name_entry *, opened->bucket_count);
    return opened;
}

static name_entry **find_link(const name_scope *scope, span name)
{
    name_entry **link = &scope->buckets[hash_bytes(name.start, name.length) % scope->bucket_count];
    while (*link && !span_equal((*link)->name, name))
        link = &(*link)->next;
    return link;
}

static name_entry *enter(parser *state, const name_scope *scope, span name)
{
    name_entry **link = find_link(scope, name);
    if (!*link) {
        *link = ARENA_NEW(state->scratch, name_entry, 1);
        **link = (name_entry){.name = name, .meaning.variable = NO_VARIABLE};
    }
    return *link;
}

static int32_t new_variable(parser *state, int depth)
{
    return LIST_PUSH(state->scratch, state->variables, (variable){.depth = depth, .input = -1});
}

/* A name that has not been assigned stands for an argument, or in a def for nothing. */
static void give_first_variable(parser *state, const name_scope *scope, name_entry *entry)
{
    if (entry->meaning.variable != NO_VARIABLE)
        return;
    const int32_t number = entry->meaning.variable = new_variable(state, scope->depth);
    if (!scope->parent)
        state->variables.items[number].input =
            LIST_PUSH(state->scratch, state->inputs,
                      (input){entry->name, (uint32_t)number, .is_optional = true,
                              .fallback = constant_find(entry->name, false)});
}

meaning names_find(const parser *state, span name)
{
    for (const name_scope *scope = state->scope; scope; scope = scope->parent) {
        const name_entry *entry = *find_link(scope, name);
        if (entry && !entry->is_outer)
            return entry->meaning;
    }
    return (meaning){.variable = NO_VARIABLE};
}

void names_emit_load(parser *state, const token *where, int32_t number, bool is_optional)
{
    variable *loaded = &state->variables.items[number];
    loaded->last_read = state->instructions.count;
    if (loaded->input >= 0 && !is_optional)
        state->inputs.items[loaded->input].is_optional = false;
    const instruction step = {
        .code = OPCODE_LOAD, .operand = (uint32_t)number, .is_optional = is_optional};
    parser_emit(state, where, step, 1);
}

wf_status names_load(parser *state, const token *name, bool is_optional)
{
    const name_scope *scope = state->scope;
    name_entry *entry = enter(state, scope, name->text);
    while (scope->parent && entry->meaning.variable == NO_VARIABLE && !entry->meaning.definition) {
        entry->is_outer = true;
        scope = scope->parent;
        entry = enter(state, scope, name->text);
    }
    if (entry->meaning.definition)
        return FAIL_AT(state, name, "'%.*s' is a def, and can only be called or passed to a def",
                       SPAN_PRINTED(name->text));
    give_first_variable(state, scope, entry);
    if (state->variables.items[entry->meaning.variable].is_from_loop)
        entry->last_read_from_loop = state->instructions.count;
    names_emit_load(state, name, entry->meaning.variable, is_optional);
    return WF_OK;
}

int32_t names_emit_store(parser *state, const token *where)
{
    const int32_t number = new_variable(state, state->depth);
    parser_emit(state, where, (instruction){.code = OPCODE_STORE, .operand = (uint32_t)number}, -1);
    return number;
}

void names_bind(parser *state, const name_scope *scope, const token *name, meaning given)
{
    name_entry *entry = enter(state, scope, name->text);
    if (scope->depth < state->depth) {
        give_first_variable(state, scope, entry);
        if (state->variables.items[entry->meaning.variable].depth < state->depth)
            LIST_PUSH(state->scratch, *state->changed,
                      (changed_name){name, entry, entry->meaning.variable});
    }
    entry->meaning = given;
}

wf_status names_assign(parser *state, const token *name, meaning given)
{
    if (enter(state, state->scope, name->text)->is_outer)
        return FAIL_AT(state, name,
                       "this def reads '%.*s' from outside, so it cannot assign to it: make it a "
                       "parameter, and return the new value",
                       SPAN_PRINTED(name->text));
    names_bind(state, state->scope, name, given);
    return WF_OK;
}

void names_emit_carry(parser *state, const changed_name *changed, int32_t loop_start)
{
    name_entry *entry = changed->entry;
    const int32_t after = new_variable(state, state->depth);
    state->variables.items[after].is_from_loop = true;
    variable *before = &state->variables.items[changed->before];
    const bool is_read = before->last_read > loop_start;
    const bool is_nested = before->last_carried > loop_start;
    before->last_carried = state->instructions.count;
    const instruction step = {
        .code = OPCODE_CARRY,
        .count = entry->meaning.variable,
        .operand = (uint32_t)changed->before,
        .carry = {.after = after,
                  .is_read = is_read,
                  .is_nested = is_nested,
                  .is_needed = is_read || (is_nested && entry->last_read_from_loop > loop_start)}};
    parser_emit(state, changed->name, step, 0);
    /* An enclosing loop sees the whole of this one as one assignment. */
    entry->meaning.variable = changed->before;
    names_bind(state, state->scope, changed->name, (meaning){.variable = after});
}

void names_mark_last_uses(parser *state)
{
    bool *is_used_later = ARENA_NEW(state->scratch, bool, state->variables.count);
    for (int32_t at = 0; at < state->inputs.count; at++)
        is_used_later[state->inputs.items[at].variable] = true;
    for (int32_t at = state->instructions.count - 1; at >= 0; at--) {
        instruction *step = &state->instructions.items[at];
        if (step->code == OPCODE_CARRY) {
            step->carry.is_used = is_used_later[step->carry.after];
            step->carry.is_needed |= step->carry.is_used;
            if (!step->carry.is_needed)
                continue;
            is_used_later[step->count] = true;
        } else if (step->code != OPCODE_LOAD && step->code != OPCODE_STORE) {
            continue;
        }
        step->is_last_use = !is_used_later[step->operand];
        step->depth = (uint8_t)state->variables.items[step->operand].depth;
        is_used_later[step->operand] = true;
    }
}
