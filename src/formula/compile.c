/* A recursive-descent parser that emits postfix code as it goes. Every cycle of calls passes
 * through parse_unary, which bounds the depth. */
#include "src/formula/constants.h"
#include "src/formula/program.h"
#include "src/formula/token.h"
#include "src/graph/array.h"
#include "support/hash.h"

#include <stdlib.h>
#include <weft/formula.h>

enum { NAME_BUCKETS = 256, COMPARISON = 1, NOT_AN_OPERATOR = 0 };

typedef struct variable {
    span name;
    uint32_t number;
    struct variable *next;
} variable;

typedef struct parser {
    arena *scratch;
    const char *source;
    const token *next;
    int nesting;
    LIST(instruction) instructions;
    LIST(value) constants;
    LIST(input) inputs;
    variable *variables[NAME_BUCKETS];
    int32_t height;
    program sizes;
} parser;

typedef struct operator_row {
    const char *symbol, *function;
    int precedence;
} operator_row;

/* ** binds tighter than a sign on its left, so parse_unary takes it and not parse_binary. */
static const operator_row binary_operators[] = {
    {"<", "less", COMPARISON},
    {"<=", "less_equal", COMPARISON},
    {">", "greater", COMPARISON},
    {">=", "greater_equal", COMPARISON},
    {"==", "equal", COMPARISON},
    {"!=", "not_equal", COMPARISON},
    {"|", "bitwise_or", 2},
    {"^", "bitwise_xor", 3},
    {"&", "bitwise_and", 4},
    {"<<", "bitwise_left_shift", 5},
    {">>", "bitwise_right_shift", 5},
    {"+", "add", 6},
    {"-", "subtract", 6},
    {"*", "multiply", 7},
    {"@", "matmul", 7},
    {"/", "divide", 7},
    {"//", "floor_divide", 7},
    {"%", "remainder", 7},
    {"**", "pow", NOT_AN_OPERATOR},
};

static const operator_row unary_operators[] = {
    {"-", "negative", 0}, {"+", "positive", 0}, {"~", "bitwise_invert", 0}};

/* What people bring from C and Python, and what arrays need instead. */
static const struct {
    const char *text, *advice;
} habits[] = {
    {"and", "write (a) & (b)"},
    {"&&", "write (a) & (b)"},
    {"or", "write (a) | (b)"},
    {"||", "write (a) | (b)"},
    {"not", "write ~(a)"},
    {"!", "write ~(a)"},
    {"if", "write where(condition, a, b)"},
    {"?", "write where(condition, a, b)"},
    {"=", "only a name or name[...] can be assigned to, and == compares"},
};

static int32_t position_of(const parser *state, const token *where)
{
    return (int32_t)(where->text.start - state->source);
}

static wf_status point_at(const parser *state, const token *where, wf_status status)
{
    diagnostic_point(state->source, position_of(state, where));
    return status;
}

#define FAIL_AT(state, where, ...)                                                            \
    (error_format(__VA_ARGS__), diagnostic_point((state)->source, position_of(state, where)), \
     WF_ERROR_FORMULA)

static wf_status unexpected(const parser *state, const char *wanted)
{
    const token *found = state->next;
    for (size_t at = 0; at < sizeof habits / sizeof *habits; at++)
        if (span_is(found->text, habits[at].text))
            return FAIL_AT(state, found, "unexpected '%s': %s", habits[at].text, habits[at].advice);
    if (found->kind == TOKEN_END || found->kind == TOKEN_SEPARATOR)
        return FAIL_AT(state, found, "expected %s before the end of the %s", wanted,
                       found->kind == TOKEN_END ? "formula" : "statement");
    return FAIL_AT(state, found, "expected %s, not '%.*s'", wanted, SPAN_PRINTED(found->text));
}

static bool is_symbol(const token *candidate, const char *symbol)
{
    return candidate->kind == TOKEN_SYMBOL && span_is(candidate->text, symbol);
}

static bool accept(parser *state, const char *symbol)
{
    const bool found = is_symbol(state->next, symbol);
    state->next += found;
    return found;
}

static bool ends_statement(const token *candidate)
{
    return candidate->kind == TOKEN_END || candidate->kind == TOKEN_SEPARATOR;
}

/* After an item in brackets: takes the comma, unless the closing bracket is next. */
static wf_status finish_item(parser *state, const token *opening)
{
    const char *closing = is_symbol(opening, "(") ? ")" : "]";
    if (accept(state, ",") || is_symbol(state->next, closing))
        return WF_OK;
    if (ends_statement(state->next))
        return FAIL_AT(state, opening, "this '%c' is never closed", *opening->text.start);
    return unexpected(state,
                      *closing == ')' ? "an operator, ',' or ')'" : "an operator, ',' or ']'");
}

static void emit(parser *state, const token *where, instruction step, int32_t growth)
{
    step.position = position_of(state, where);
    LIST_PUSH(state->scratch, state->instructions, step);
    state->height += growth;
    if (state->height > state->sizes.stack_size)
        state->sizes.stack_size = state->height;
}

static void emit_constant(parser *state, const token *where, value constant)
{
    const int32_t number = LIST_PUSH(state->scratch, state->constants, constant);
    emit(state, where, (instruction){.code = OPCODE_CONSTANT, .operand = (uint32_t)number}, 1);
}

static void emit_sequence(parser *state, const token *where, value_kind kind, int32_t count)
{
    emit(state, where, (instruction){.code = OPCODE_SEQUENCE, .count = count, .operand = kind},
         1 - count);
    state->sizes.storage_size += count;
}

static void emit_operator(parser *state, const token *where, const char *name, int32_t count)
{
    const instruction step = {
        .code = OPCODE_OPERATOR, .count = count, .callee = function_find(span_of(name))};
    emit(state, where, step, 1 - count);
}

static void emit_variable(parser *state, const token *name, opcode code)
{
    variable **link =
        &state->variables[hash_bytes(name->text.start, name->text.length) % NAME_BUCKETS];
    while (*link && !span_equal((*link)->name, name->text))
        link = &(*link)->next;
    if (!*link) {
        *link = ARENA_NEW(state->scratch, variable, 1);
        **link = (variable){.name = name->text, .number = (uint32_t)state->sizes.variable_count++};
        if (code == OPCODE_LOAD)
            LIST_PUSH(state->scratch, state->inputs,
                      (input){name->text, (*link)->number, constant_find(name->text, false)});
    }
    emit(state, name, (instruction){.code = code, .operand = (*link)->number},
         code == OPCODE_LOAD ? 1 : -1);
}

static wf_status parse_binary(parser *state, int least_precedence);
static wf_status parse_unary(parser *state);

static wf_status parse_expression(parser *state)
{
    return parse_binary(state, COMPARISON);
}

/* The values of a call that are on the stack so far. */
typedef struct argument_list {
    const token *name;
    const function *callee;
    int32_t count;
    uint32_t parameters, given;
    bool has_keyword;
} argument_list;

static void add_argument(argument_list *arguments, int parameter)
{
    arguments->parameters |= (uint32_t)parameter << (4 * arguments->count++);
    arguments->given |= 1U << parameter;
}

static bool at_keyword(const parser *state)
{
    return state->next->kind == TOKEN_NAME && is_symbol(state->next + 1, "=");
}

static wf_status parse_keyword(parser *state, argument_list *arguments)
{
    const token *keyword = state->next;
    const int parameter = function_parameter(arguments->callee, keyword->text);
    if (parameter < 0) {
        suggestion search = {.wanted = keyword->text};
        for (int at = 0; at < FUNCTION_MOST_PARAMETERS && arguments->callee->parameters[at]; at++)
            suggestion_offer_each(&search, arguments->callee->parameters[at]);
        error_format("%.*s has no parameter '%.*s'", SPAN_PRINTED(arguments->name->text),
                     SPAN_PRINTED(keyword->text));
        suggestion_report(&search);
        return point_at(state, keyword, WF_ERROR_FORMULA);
    }
    if (arguments->given & (1U << parameter))
        return FAIL_AT(state, keyword, "'%.*s' is given twice", SPAN_PRINTED(keyword->text));
    arguments->has_keyword = true;
    add_argument(arguments, parameter);
    state->next += 2;
    return parse_expression(state);
}

static wf_status parse_argument(parser *state, argument_list *arguments)
{
    if (at_keyword(state))
        return parse_keyword(state, arguments);
    if (arguments->has_keyword)
        return FAIL_AT(state, state->next, "an argument with no name cannot follow a named one");
    const int most = arguments->callee->positional;
    if (arguments->count >= most && state->next->kind != TOKEN_END)
        return FAIL_AT(state, state->next, "%.*s takes at most %d positional argument%s",
                       SPAN_PRINTED(arguments->name->text), most, most == 1 ? "" : "s");
    TRY(parse_expression(state));
    add_argument(arguments, arguments->count);
    return WF_OK;
}

static wf_status parse_gathered(parser *state, const token *opening, argument_list *arguments)
{
    int32_t count = 0;
    for (; !is_symbol(state->next, ")") && !at_keyword(state); count++) {
        TRY(parse_expression(state));
        TRY(finish_item(state, opening));
    }
    if (count > 1)
        emit_sequence(state, opening, VALUE_TUPLE, count);
    if (count > 0)
        add_argument(arguments, 1);
    return WF_OK;
}

static wf_status emit_call(parser *state, const argument_list *arguments)
{
    const function *callee = arguments->callee;
    for (int parameter = 0; parameter < callee->required; parameter++) {
        if (!(arguments->given & (1U << parameter))) {
            const span missing = function_first_name(callee->parameters[parameter]);
            return FAIL_AT(state, arguments->name, "%.*s needs its argument '%.*s'",
                           SPAN_PRINTED(arguments->name->text), SPAN_PRINTED(missing));
        }
    }
    const instruction step = {.code = OPCODE_CALL,
                              .count = arguments->count,
                              .operand = arguments->parameters,
                              .callee = callee};
    emit(state, arguments->name, step, 1 - arguments->count);
    state->sizes.storage_size += callee->storage;
    return WF_OK;
}

static wf_status unknown_name(const parser *state, const token *name, const char *what)
{
    suggestion search = {.wanted = name->text};
    function_offer_names(&search);
    constant_offer_names(&search);
    error_format("unknown %s '%.*s'", what, SPAN_PRINTED(name->text));
    suggestion_report(&search);
    return point_at(state, name, WF_ERROR_FORMULA);
}

/* float32(x) is astype(x, float32). */
static wf_status parse_conversion(parser *state, const token *name)
{
    const value type = constant_find(name->text, false);
    if (type.kind != VALUE_DTYPE)
        return unknown_name(state, name, "function");
    state->next++;
    TRY(parse_expression(state));
    if (!accept(state, ")"))
        return unexpected(state, "')'");
    emit_constant(state, name, type);
    argument_list arguments = {.name = name, .callee = function_find(span_of("astype"))};
    add_argument(&arguments, 0);
    add_argument(&arguments, 1);
    return emit_call(state, &arguments);
}

/* The opening bracket is next. A method's first argument is on the stack already. */
static wf_status parse_call(parser *state, const token *name, bool is_method)
{
    argument_list arguments = {.name = name, .callee = function_find(name->text)};
    if (!arguments.callee)
        return is_method ? unknown_name(state, name, "method") : parse_conversion(state, name);
    const token *opening = state->next++;
    if (is_method)
        add_argument(&arguments, 0);
    if (is_method && arguments.callee->method_gathers)
        TRY(parse_gathered(state, opening, &arguments));
    while (!accept(state, ")")) {
        TRY(parse_argument(state, &arguments));
        TRY(finish_item(state, opening));
    }
    return emit_call(state, &arguments);
}

static wf_status parse_member(parser *state)
{
    if (state->next->kind != TOKEN_NAME)
        return unexpected(state, "a name after '.'");
    const token *name = state->next++;
    if (is_symbol(state->next, "("))
        return parse_call(state, name, true);
    argument_list arguments = {.name = name, .callee = function_find(name->text)};
    if (!arguments.callee)
        return unknown_name(state, name, "attribute");
    if (!arguments.callee->is_attribute)
        return FAIL_AT(state, name, "'%.*s' is a method, so it needs brackets",
                       SPAN_PRINTED(name->text));
    add_argument(&arguments, 0);
    return emit_call(state, &arguments);
}

static wf_status parse_slice_part(parser *state)
{
    const token *next = state->next;
    if (!is_symbol(next, ":") && !is_symbol(next, ",") && !is_symbol(next, "]"))
        return parse_expression(state);
    emit_constant(state, next, (value){.kind = VALUE_NONE});
    return WF_OK;
}

static wf_status parse_index_item(parser *state)
{
    const token *first = state->next;
    TRY(is_symbol(first, ":") ? parse_slice_part(state) : parse_expression(state));
    if (!accept(state, ":"))
        return WF_OK;
    TRY(parse_slice_part(state));
    if (accept(state, ":"))
        TRY(parse_slice_part(state));
    else
        emit_constant(state, first, (value){.kind = VALUE_NONE});
    emit_sequence(state, first, VALUE_SLICE, 3);
    return WF_OK;
}

static wf_status parse_index_items(parser *state, int32_t *count)
{
    const token *opening = state->next++;
    *count = 0;
    do {
        TRY(parse_index_item(state));
        TRY(finish_item(state, opening));
        ++*count;
    } while (!accept(state, "]"));
    return WF_OK;
}

static wf_status parse_subscript(parser *state)
{
    const token *opening = state->next;
    int32_t count;
    TRY(parse_index_items(state, &count));
    emit(state, opening, (instruction){.code = OPCODE_INDEX, .count = count}, -count);
    return WF_OK;
}

/* A list, a tuple, or an expression in brackets. */
static wf_status parse_brackets(parser *state)
{
    const token *opening = state->next++;
    const bool is_list = is_symbol(opening, "[");
    int32_t count = 0;
    for (; !accept(state, is_list ? "]" : ")"); count++) {
        TRY(parse_expression(state));
        TRY(finish_item(state, opening));
    }
    if (is_list || count != 1 || is_symbol(state->next - 2, ","))
        emit_sequence(state, opening, is_list ? VALUE_LIST : VALUE_TUPLE, count);
    return WF_OK;
}

static wf_status parse_name(parser *state)
{
    const token *name = state->next;
    const bool qualified = span_among(name->text, "np|numpy|xp") && is_symbol(name + 1, ".") &&
                           name[2].kind == TOKEN_NAME;
    if (qualified)
        name += 2;
    if (span_is(name->text, "not"))
        return unexpected(state, "a value");
    state->next = name + 1;
    if (is_symbol(state->next, "("))
        return parse_call(state, name, false);
    if (!qualified) {
        emit_variable(state, name, OPCODE_LOAD);
        return WF_OK;
    }
    const value constant = constant_find(name->text, true);
    if (constant.kind == VALUE_ABSENT)
        return unknown_name(state, name, "constant");
    emit_constant(state, name, constant);
    return WF_OK;
}

static wf_status parse_atom(parser *state)
{
    const token *first = state->next;
    if (first->kind == TOKEN_NAME)
        return parse_name(state);
    if (is_symbol(first, "(") || is_symbol(first, "["))
        return parse_brackets(state);
    if (first->kind == TOKEN_NUMBER)
        emit_constant(state, first, value_of(array_literal(first->number)));
    else if (first->kind == TOKEN_STRING)
        emit_constant(state, first,
                      (value){.kind = VALUE_STRING,
                              .string = {first->text.start + 1, first->text.length - 2}});
    else if (is_symbol(first, "..."))
        emit_constant(state, first, (value){.kind = VALUE_ELLIPSIS});
    else
        return unexpected(state, "a value");
    state->next++;
    return WF_OK;
}

static wf_status parse_power(parser *state)
{
    TRY(parse_atom(state));
    for (;;) {
        if (accept(state, "."))
            TRY(parse_member(state));
        else if (is_symbol(state->next, "["))
            TRY(parse_subscript(state));
        else
            break;
    }
    const token *symbol = state->next;
    if (accept(state, "**")) {
        TRY(parse_unary(state));
        emit_operator(state, symbol, "pow", 2);
    }
    return WF_OK;
}

static wf_status parse_signed(parser *state)
{
    const token *symbol = state->next;
    for (size_t at = 0; at < sizeof unary_operators / sizeof *unary_operators; at++) {
        if (accept(state, unary_operators[at].symbol)) {
            TRY(parse_unary(state));
            emit_operator(state, symbol, unary_operators[at].function, 1);
            return WF_OK;
        }
    }
    return parse_power(state);
}

static wf_status parse_unary(parser *state)
{
    if (state->nesting > WF_MAX_FORMULA_NESTING) {
        error_format("the formula nests more than %d deep", WF_MAX_FORMULA_NESTING);
        return point_at(state, state->next, WF_ERROR_LIMIT);
    }
    state->nesting++;
    const wf_status status = parse_signed(state);
    state->nesting--;
    return status;
}

static const operator_row *find_binary(span symbol)
{
    for (size_t at = 0; at < sizeof binary_operators / sizeof *binary_operators; at++)
        if (span_is(symbol, binary_operators[at].symbol))
            return &binary_operators[at];
    return NULL;
}

static wf_status parse_binary(parser *state, int least_precedence)
{
    TRY(parse_unary(state));
    for (bool compared = false;;) {
        const token *symbol = state->next;
        const operator_row *row = find_binary(symbol->text);
        if (!row || row->precedence < least_precedence)
            return WF_OK;
        if (row->precedence == COMPARISON && compared)
            return FAIL_AT(state, symbol,
                           "comparisons do not chain, and & binds tighter than they do: write (a < "
                           "b) & (b < c)");
        compared = row->precedence == COMPARISON;
        state->next++;
        TRY(parse_binary(state, row->precedence + 1));
        emit_operator(state, symbol, row->function, 2);
    }
}

/* One expression, or several that commas make into a tuple. */
static wf_status parse_expressions(parser *state)
{
    const token *first = state->next;
    int32_t count = 0;
    do {
        TRY(parse_expression(state));
        count++;
    } while (accept(state, ",") && !ends_statement(state->next));
    if (is_symbol(state->next - 1, ",") || count > 1)
        emit_sequence(state, first, VALUE_TUPLE, count);
    return WF_OK;
}

/* The names to the left of '=', which are every second token from `first`. */
typedef struct targets {
    const token *first;
    int32_t count;
    bool is_tuple;
} targets;

/* Takes the names and the '=', or takes nothing and gives a count of 0. */
static targets parse_targets(parser *state)
{
    const bool bracketed = is_symbol(state->next, "(");
    targets found = {.first = state->next + bracketed};
    const token *at = found.first;
    while (at->kind == TOKEN_NAME) {
        found.count++;
        if (!is_symbol(++at, ","))
            break;
        found.is_tuple = true;
        at++;
    }
    if (found.count == 0 || (bracketed && !is_symbol(at++, ")")) || !is_symbol(at, "="))
        return (targets){0};
    state->next = at + 1;
    return found;
}

static void emit_targets(parser *state, targets names, opcode code)
{
    for (ptrdiff_t at = 0; at < names.count; at++)
        emit_variable(state, names.first + 2 * at, code);
}

/* The operator of an augmented assignment, such as `+=`; or NULL. */
static const operator_row *find_augmented(const token *sign)
{
    if (sign->kind != TOKEN_SYMBOL)
        return NULL;
    const span symbol = {sign->text.start, sign->text.length - 1};
    const operator_row *row = symbol.start[symbol.length] == '=' ? find_binary(symbol) : NULL;
    return row && row->precedence != COMPARISON ? row : NULL;
}

/* The `=` or `+=` of a statement that changes a variable or a part of it; NULL for any other. */
static const token *find_change(const token *name)
{
    if (name->kind != TOKEN_NAME)
        return NULL;
    const token *at = name + 1;
    if (!is_symbol(at, "["))
        return find_augmented(at) ? at : NULL;
    int32_t depth = 0;
    do {
        depth += is_symbol(at, "[") - is_symbol(at, "]");
        at++;
    } while (depth > 0 && !ends_statement(at));
    return is_symbol(at, "=") || find_augmented(at) ? at : NULL;
}

/* Leaves the variable's new value on the stack. `x[i] += y` is `x[i] = x[i] + y`, so its target is
 * parsed twice. */
static wf_status parse_change(parser *state, const token *sign)
{
    const token *name = state->next;
    const operator_row *augmented = find_augmented(sign);
    int32_t count = 0;
    if (sign != name + 1) {
        emit_variable(state, state->next++, OPCODE_LOAD);
        TRY(parse_index_items(state, &count));
    }
    if (augmented) {
        state->next = name;
        TRY(parse_power(state));
    }
    state->next = sign + 1;
    TRY(augmented ? parse_expression(state) : parse_expressions(state));
    if (augmented)
        emit_operator(state, sign, augmented->function, 2);
    if (count > 0)
        emit(state, name + 1, (instruction){.code = OPCODE_UPDATE, .count = count}, -count - 1);
    return WF_OK;
}

/* An expression leaves its value on the stack, and `assigned` empty. */
static wf_status parse_statement(parser *state, targets *assigned)
{
    const token *first = state->next, *sign = find_change(first);
    if (sign) {
        *assigned = (targets){.first = first, .count = 1};
        TRY(parse_change(state, sign));
    } else {
        *assigned = parse_targets(state);
        TRY(parse_expressions(state));
    }
    if (assigned->is_tuple)
        emit(state, first, (instruction){.code = OPCODE_UNPACK, .count = assigned->count},
             assigned->count - 1);
    emit_targets(state, *assigned, OPCODE_STORE);
    return ends_statement(state->next) ? WF_OK : unexpected(state, "an operator");
}

static bool skip_separators(parser *state)
{
    while (state->next->kind == TOKEN_SEPARATOR)
        state->next++;
    return state->next->kind != TOKEN_END;
}

/* Leaves each result on the stack by itself. */
static void emit_results(parser *state, targets assigned)
{
    emit_targets(state, assigned, OPCODE_LOAD);
    const instruction *last = &state->instructions.items[state->instructions.count - 1];
    state->sizes.result_count = state->height;
    if (last->code == OPCODE_SEQUENCE && last->operand == VALUE_TUPLE && last->count > 0) {
        state->sizes.result_count = last->count;
        state->instructions.count--;
    }
}

static wf_status parse_formula(parser *state)
{
    if (!skip_separators(state))
        return error_set(WF_ERROR_FORMULA, "the formula is empty");
    for (;;) {
        const token *first = state->next;
        targets assigned;
        TRY(parse_statement(state, &assigned));
        if (!skip_separators(state)) {
            state->sizes.result_position = position_of(state, first);
            emit_results(state, assigned);
            return WF_OK;
        }
        if (assigned.count == 0)
            return FAIL_AT(state, first,
                           "this value is not used: only the last statement is the "
                           "result, and an expression that spans lines needs brackets");
    }
}

static void destroy_program(cache_item *item)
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
    span formula; /* a copy, which the program will own */
    program *compiled;
} compilation;

static wf_status pack_program(const parser *state, compilation *job)
{
    const size_t bytes = sizeof(program) + (size_t)state->instructions.count * sizeof(instruction) +
                         (size_t)state->constants.count * sizeof(value) +
                         (size_t)state->inputs.count * sizeof(input);
    program *packed = malloc(bytes);
    if (!packed)
        return error_out_of_memory();
    char *end = (char *)(packed + 1);
    *packed = state->sizes;
    packed->source = state->source;
    packed->instruction_count = state->instructions.count;
    packed->input_count = state->inputs.count;
    packed->instructions =
        append(&end, state->instructions.items, state->instructions.count, sizeof(instruction));
    packed->constants = append(&end, state->constants.items, state->constants.count, sizeof(value));
    packed->inputs = append(&end, state->inputs.items, state->inputs.count, sizeof(input));
    cache_item_init(&packed->cached, job->formula.start, job->formula.length,
                    bytes + job->formula.length, destroy_program);
    job->compiled = packed;
    return WF_OK;
}

static wf_status compile_in_arena(arena *scratch, void *user)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    compilation *job = user;
    parser state = {.scratch = scratch, .source = job->formula.start};
    if (strncmp(state.source, byte_order_mark, strlen(byte_order_mark)) == 0)
        state.source += strlen(byte_order_mark);
    TRY(token_split(scratch, state.source, &state.next));
    TRY(parse_formula(&state));
    return pack_program(&state, job);
}

wf_status program_compile(span formula, program **compiled)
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
