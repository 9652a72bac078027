#include "src/formula/binding.h"

#include "src/graph/symbol.h"

#include <stdlib.h>
#include <weft/weft.h>

/* The spelling is read from its end, so the formula, which comes first, is never scanned. */

static const char *opening_quote(const char *first, const char *closing)
{
    for (const char *at = closing; at > first;) {
        if (*--at != *closing)
            continue;
        const char *escapes = at;
        while (escapes > first && escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0)
            return at;
    }
    return first;
}

/* The comma before the argument that ends at `end`, or NULL. `*is_place` says whether the argument
 * is built only of names, members, subscripts and calls, with any '*' at the very front. */
static const char *comma_before(const char *first, const char *end, bool *is_place)
{
    int depth = 0;
    bool dereferenced = false, after_operand = false;
    *is_place = true;
    for (const char *at = end; at > first;) {
        const char character = *--at;
        if (depth == 0 && character == ',')
            return at;
        if (depth == 0 && character != ' ') {
            const bool is_member = character == '.' || character == ':' ||
                                   (character == '>' && at > first && at[-1] == '-');
            const bool closes = character == ')' || character == ']';
            at -= is_member && character == '>';
            if (character == '*')
                dereferenced = true;
            else if (dereferenced || (closes && after_operand) ||
                     !(is_member || closes || character_in_name(character)))
                *is_place = false;
            after_operand = character_in_name(character);
        }
        if (character == '"' || (character == '\'' && !character_in_name(at[1])))
            at = opening_quote(first, at);
        depth += (character == ')' || character == ']') - (character == '(' || character == '[');
    }
    return NULL;
}

static span last_identifier(const char *start, const char *end)
{
    while (end > start && end[-1] == ' ')
        end--;
    while (start < end && *start == ' ')
        start++;
    const char *name = end;
    while (name > start && character_in_name(name[-1]))
        name--;
    return (span){name, character_is_digit(*start) ? 0 : (size_t)(end - name)};
}

wf_status binding_read_spelling(const char *spelling, size_t count,
                                span names[BINDING_MOST_SPELLED])
{
    if (!spelling || count > BINDING_MOST_SPELLED)
        return error_set(WF_ERROR_ARGUMENT, "a spelling must be given, for at most %d arguments",
                         BINDING_MOST_SPELLED);
    const char *end = spelling + strlen(spelling);
    for (size_t position = count; position-- > 0;) {
        bool is_place;
        const char *comma = comma_before(spelling, end, &is_place);
        if (!comma)
            return error_set(WF_ERROR_ARGUMENT,
                             "the formula has %zu arguments, but fewer are "
                             "written out; a macro cannot stand for several",
                             count);
        names[position] = is_place ? last_identifier(comma + 1, end) : (span){end, 0};
        end = comma;
    }
    return WF_OK;
}

span binding_name(const bindings *bound, size_t position)
{
    if (bound->spelled_names)
        return bound->spelled_names[position];
    return span_of(bound->names && bound->names[position] ? bound->names[position] : "");
}

static int64_t find_numbered(const bindings *bound, span name)
{
    size_t number = 0;
    for (size_t at = 1; at < name.length; at++) {
        if (!character_is_digit(name.start[at]) || number > bound->count)
            return BINDING_NOT_FOUND;
        number = 10 * number + (size_t)(name.start[at] - '0');
    }
    return number >= 1 && number <= bound->count ? (int64_t)number - 1 : BINDING_NOT_FOUND;
}

static int compare_names(const void *first, const void *second)
{
    const span x = ((const named_position *)first)->name,
               y = ((const named_position *)second)->name;
    return x.length != y.length ? (x.length < y.length ? -1 : 1)
                                : memcmp(x.start, y.start, x.length);
}

wf_status binding_sort(bindings *bound)
{
    if (bound->count <= BINDING_MOST_SPELLED || !bound->names)
        return WF_OK;
    bound->sorted = calloc(bound->count, sizeof *bound->sorted);
    if (!bound->sorted)
        return error_out_of_memory();
    for (size_t position = 0; position < bound->count; position++)
        bound->sorted[position] = (named_position){binding_name(bound, position), position};
    qsort(bound->sorted, bound->count, sizeof *bound->sorted, compare_names);
    return WF_OK;
}

/* The first place in `sorted` that could have the name. */
static size_t first_place(const bindings *bound, span name)
{
    size_t low = 0;
    for (size_t high = bound->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_names(&bound->sorted[middle], &(named_position){.name = name}) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int64_t binding_find(const bindings *bound, span name)
{
    if (name.start[0] == '$')
        return find_numbered(bound, name);
    int64_t found = BINDING_NOT_FOUND;
    for (size_t at = bound->sorted ? first_place(bound, name) : 0; at < bound->count; at++) {
        const size_t position = bound->sorted ? bound->sorted[at].position : at;
        const bool matches = span_equal(name, binding_name(bound, position));
        if (!matches && bound->sorted)
            break;
        if (!matches)
            continue;
        if (found >= 0 &&
            memcmp(&bound->values[found], &bound->values[position], sizeof(wf_array)) != 0)
            return BINDING_AMBIGUOUS;
        found = (int64_t)position;
    }
    return found;
}

wf_context *binding_context(const bindings *bound)
{
    wf_context *context = bound->context;
    for (size_t position = 0; !context && position < bound->count; position++)
        if (!wf_is_weak(bound->values[position]) || symbol_is(bound->values[position]))
            context = wf_context_of(bound->values[position]);
    return context;
}

wf_status binding_require_context(const bindings *bound, wf_context **context)
{
    *context = binding_context(bound);
    if (*context)
        return WF_OK;
    /* If the context is NULL because wf_open failed, this brings back the reason. */
    const wf_status status = wf_sync(NULL);
    return error_set(status,
                     "a new array needs a context, from WF_EXPR_IN or an array argument (%s)",
                     wf_last_error());
}
