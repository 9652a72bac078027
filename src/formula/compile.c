/* Parses a formula, and packs its bytecode into one block for the cache. */
#include "src/formula/parser.h"

#include <stdlib.h>

static void destroy_bytecode(cache_item *item)
{
    free((void *)item->key);
    free(item);
}

static const void *append(char **end, const void *items, int32_t count, size_t size)
{
    void *start = *end;
    if (count > 0)
        memcpy(start, items, (size_t)count * size);
    *end += (size_t)count * size;
    return start;
}

typedef struct compilation {
    span formula; /* a copy, which the bytecode will own */
    bytecode *compiled;
} compilation;

static wf_status pack_bytecode(const parser *state, compilation *job)
{
    const size_t bytes = sizeof(bytecode) +
                         (size_t)state->instructions.count * sizeof(instruction) +
                         (size_t)state->constants.count * sizeof(value) +
                         (size_t)state->inputs.count * sizeof(input);
    bytecode *packed = malloc(bytes);
    if (!packed)
        return error_out_of_memory();
    char *end = (char *)(packed + 1);
    *packed = state->sizes;
    packed->source = state->source;
    packed->instruction_count = state->instructions.count;
    packed->variable_count = state->variables.count;
    packed->input_count = state->inputs.count;
    packed->instructions =
        append(&end, state->instructions.items, state->instructions.count, sizeof(instruction));
    packed->constants = append(&end, state->constants.items, state->constants.count, sizeof(value));
    packed->inputs = append(&end, state->inputs.items, state->inputs.count, sizeof(input));
    cache_item_init(&packed->cached, job->formula.start, job->formula.length,
                    bytes + job->formula.length, destroy_bytecode);
    job->compiled = packed;
    return WF_OK;
}

static wf_status compile_in_arena(arena *scratch, void *user)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    compilation *job = user;
    parser state = {.scratch = scratch, .source = job->formula.start};
    state.scope = names_open(&state, NULL, job->formula.length / 2);
    if (strncmp(state.source, byte_order_mark, strlen(byte_order_mark)) == 0)
        state.source += strlen(byte_order_mark);
    TRY(token_split(scratch, state.source, &state.next));
    TRY(parse_formula(&state));
    TRY(parse_uncalled_defs(&state));
    return pack_bytecode(&state, job);
}

wf_status bytecode_compile(span formula, bytecode **compiled)
{
    char *copy = strndup(formula.start, formula.length);
    if (!copy)
        return error_out_of_memory();
    compilation job = {.formula = {copy, formula.length}};
    const wf_status status = arena_run(compile_in_arena, &job);
    if (status != WF_OK)
        free(copy);
    *compiled = job.compiled;
    return status;
}
