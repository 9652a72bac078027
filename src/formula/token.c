#include "src/formula/token.h"

#include "src/formula/diagnostic.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <weft/array.h>
#include <weft/complex.h>

/* A longer symbol comes before any that it starts with. */
static const char *const symbols[] = {
    "...", "**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "<=", ">=", "==",
    "!=",  "+=",  "-=",  "*=",  "/=",  "%=", "&=", "|=", "^=", "@=", "&&", "||",
    "+",   "-",   "*",   "/",   "%",   "&",  "|",  "^",  "~",  "<",  ">",  "=",
    "(",   ")",   "[",   "]",   ",",   ":",  ".",  "!",  "?",  "@",
};

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static const char *skip_blanks(const char *at, bool in_brackets)
{
    for (;;) {
        if (*at == ' ' || *at == '\t' || *at == '\f' ||
            (in_brackets && (*at == '\n' || *at == '\r')))
            at++;
        else if (*at == '#')
            at += strcspn(at, "\r\n");
        else if (starts_with(at, "\\\r\n"))
            at += 3;
        else if (starts_with(at, "\\\n"))
            at += 2;
        else
            return at;
    }
}

static const char *skip_name(const char *at)
{
    while (character_in_name(*at))
        at++;
    return at;
}

static int base_of(const char *number)
{
    if (number[0] != '0')
        return 10;
    const int letter = number[1] | ' ';
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

/* Takes in any letters too, so that "2x" is one bad number and not two tokens. */
static const char *skip_number(const char *start)
{
    const char *at = skip_name(start);
    if (base_of(start) != 10)
        return at;
    if (*at == '.')
        at = skip_name(at + 1);
    if ((at[-1] | ' ') == 'e' && (*at == '+' || *at == '-'))
        at = skip_name(at + 1);
    return at;
}

/* The answer does not depend on the caller's locale. */
static wf_status parse_real(const char *digits, bool is_imaginary, char **end, wf_array *number)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return error_out_of_memory();
    const double real = strtod_l(digits, end, plain);
    *number = is_imaginary ? wf_complex(0, real) : wf_real(real);
    freelocale(plain);
    return WF_OK;
}

static wf_status parse_integer(const char *digits, int base, char **end, wf_array *number)
{
    errno = 0;
    const unsigned long long integer = strtoull(digits, end, base);
    if (errno == ERANGE)
        return error_set(WF_ERROR_FORMULA, "this integer does not fit in 64 bits");
    *number = wf_uint(integer);
    return WF_OK;
}

static wf_status parse_number(arena *scratch, token *found)
{
    const int base = base_of(found->text.start);
    char *digits = ARENA_NEW(scratch, char, found->text.length + 1), *end = digits;
    for (size_t at = base == 10 ? 0 : 2; at < found->text.length; at++)
        if (found->text.start[at] != '_')
            *end++ = found->text.start[at];

    const bool is_imaginary = base == 10 && (end[-1] | ' ') == 'j';
    if (is_imaginary)
        end[-1] = '\0';
    if (base == 10 && (is_imaginary || strpbrk(digits, ".eE")))
        TRY(parse_real(digits, is_imaginary, &end, &found->number));
    else if (base == 10 && digits[0] == '0' && character_is_digit(digits[strspn(digits, "0")]))
        return error_set(WF_ERROR_FORMULA, "an integer cannot start with 0; octal is written 0o17");
    else
        TRY(parse_integer(digits, base, &end, &found->number));
    if (end == digits || *end != '\0' || strpbrk(digits, "xX"))
        return error_set(WF_ERROR_FORMULA, "'%.*s' is not a number", SPAN_PRINTED(found->text));
    return WF_OK;
}

static wf_status read_string(token *found)
{
    const char *start = found->text.start;
    const char stops[] = {*start, '\n', '\r', '\0'}, triple[] = {*start, *start, *start, '\0'};
    const bool is_long = starts_with(start, triple);
    const char *closing =
        is_long ? strstr(start + 3, triple) : start + 1 + strcspn(start + 1, stops);
    if (!closing || *closing != *start)
        return error_set(WF_ERROR_FORMULA, "this string has no closing quote");
    found->kind = TOKEN_STRING;
    found->text.length = (size_t)(closing - start) + (is_long ? 3 : 1);
    return WF_OK;
}

static wf_status read_symbol(token *found)
{
    const char *start = found->text.start;
    for (size_t at = 0; at < sizeof symbols / sizeof *symbols; at++) {
        if (*start == *symbols[at] && starts_with(start, symbols[at])) {
            found->kind = TOKEN_SYMBOL;
            found->text.length = strlen(symbols[at]);
            return WF_OK;
        }
    }
    if (*start > ' ' && *start < 0x7F)
        return error_set(WF_ERROR_FORMULA, "unexpected character '%c'", *start);
    return error_set(WF_ERROR_FORMULA,
                     "unexpected byte 0x%02X; outside comments a formula is ASCII",
                     (unsigned char)*start);
}

static wf_status read_token(arena *scratch, const char *start, token *found)
{
    *found = (token){.kind = TOKEN_END, .text = {start, 0}};
    if (*start == '\0')
        return WF_OK;
    if (*start == ';' || *start == '\n' || *start == '\r') {
        *found = (token){.kind = TOKEN_SEPARATOR, .text = {start, 1}};
        return WF_OK;
    }
    if (character_is_digit(start[*start == '.'])) {
        *found =
            (token){.kind = TOKEN_NUMBER, .text = {start, (size_t)(skip_number(start) - start)}};
        return parse_number(scratch, found);
    }
    if (character_in_name(*start) || (*start == '$' && character_is_digit(start[1]))) {
        *found =
            (token){.kind = TOKEN_NAME, .text = {start, (size_t)(skip_name(start + 1) - start)}};
        return WF_OK;
    }
    return *start == '\'' || *start == '"' ? read_string(found) : read_symbol(found);
}

wf_status token_split(arena *scratch, const char *source, const token **tokens)
{
    LIST(token) found = {0};
    int open_brackets = 0;
    token next;
    const char *at = source;
    span indentation = {at, strspn(at, " \t")};
    do {
        at = skip_blanks(at, open_brackets > 0);
        const wf_status status = read_token(scratch, at, &next);
        if (status != WF_OK) {
            diagnostic_point(source, (int32_t)(at - source));
            return status;
        }
        open_brackets += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        at += next.text.length;
        next.indentation = indentation;
        LIST_PUSH(scratch, found, next);
        if (next.kind == TOKEN_SEPARATOR && at[-1] != ';')
            indentation = (span){at, strspn(at, " \t")};
    } while (next.kind != TOKEN_END);
    *tokens = found.items;
    return WF_OK;
}
