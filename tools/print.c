#include "print.h"

#include "float_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_COLUMNS = 75,
    MOST_IN_FULL = 1000,
    EDGE_ITEMS = 3,
    SUMMARY_ITEMS = 2 * EDGE_ITEMS,
    ELEMENT_BYTES = 2 * WORD_BYTES + 8
};

typedef struct printer {
    wf_dtype dtype; /* of each part, if it is complex */
    int parts;
    wf_shape shape;
    bool summarised;
    const void *data;
    long double *shown[2]; /* of each part; it holds every 64-bit integer exactly */
    size_t shown_count, printed_count;
    float_layout layouts[2];
    int integer_columns;
} printer;

static bool is_float(wf_dtype dtype)
{
    return dtype == WF_F16 || dtype == WF_BF16 || dtype == WF_F32 || dtype == WF_F64;
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

static float from_bfloat(uint16_t bits)
{
    const uint32_t widened = (uint32_t)bits << 16;
    float real;
    memcpy(&real, &widened, sizeof real);
    return real;
}

static long double element(wf_dtype dtype, const void *data, int64_t at)
{
#define READ(type) ((const type *)data)[at]
    switch (dtype) {
    case WF_I8:
        return READ(int8_t);
    case WF_I16:
        return READ(int16_t);
    case WF_I32:
        return READ(int32_t);
    case WF_I64:
        return READ(int64_t);
    case WF_U16:
        return READ(uint16_t);
    case WF_U32:
        return READ(uint32_t);
    case WF_U64:
        return READ(uint64_t);
    case WF_F16:
        return from_half(READ(uint16_t));
    case WF_BF16:
        return from_bfloat(READ(uint16_t));
    case WF_F32:
        return READ(float);
    case WF_F64:
        return READ(double);
    default:
        return READ(uint8_t);
    }
}

static bool has_gap(const printer *state, int axis)
{
    return state->summarised && state->shape.extents[axis] > SUMMARY_ITEMS;
}

static int64_t shown_along(const printer *state, int axis)
{
    return has_gap(state, axis) ? SUMMARY_ITEMS : state->shape.extents[axis];
}

static void collect(printer *state, int axis, int64_t offset)
{
    if (axis == state->shape.rank) {
        for (int part = 0; part < state->parts; part++)
            state->shown[part][state->shown_count] =
                element(state->dtype, state->data, state->parts * offset + part);
        state->shown_count++;
        return;
    }
    const int64_t extent = state->shape.extents[axis], count = shown_along(state, axis);
    for (int64_t at = 0; at < count; at++)
        collect(state, axis + 1, offset * extent + at + (at < EDGE_ITEMS ? 0 : extent - count));
}

/* Python leaves out the ".0" of a whole part. */
static void write_bare(wf_dtype dtype, double real, char word[WORD_BYTES])
{
    float_text_scalar(dtype, real, word);
    const size_t length = strlen(word);
    if (length > 2 && strcmp(word + length - 2, ".0") == 0)
        word[length - 2] = '\0';
}

static void write_complex(const printer *state, double real, double imaginary,
                          char word[ELEMENT_BYTES])
{
    char first[WORD_BYTES], second[WORD_BYTES];
    const char sign = signbit(imaginary) && !isnan(imaginary) ? '-' : '+';
    if (state->shape.rank == 0) {
        write_bare(state->dtype, real, first);
        write_bare(state->dtype, fabs(imaginary), second);
        if (real == 0 && !signbit(real))
            snprintf(word, ELEMENT_BYTES, "%s%sj", sign == '-' ? "-" : "", second);
        else
            snprintf(word, ELEMENT_BYTES, "(%s%c%sj)", first, sign, second);
        return;
    }
    float_text_element(state->layouts[0], real, first);
    float_text_element(state->layouts[1], fabs(imaginary), second);
    const int before = (int)strspn(second, " "), digits = (int)strcspn(second + before, " ");
    snprintf(word, ELEMENT_BYTES, "%s%*s%c%.*sj%s", first, before, "", sign, digits,
             second + before, second + before + digits);
}

static void write_element(const printer *state, size_t at, char word[ELEMENT_BYTES])
{
    const long double number = state->shown[0][at];
    if (state->parts == 2)
        write_complex(state, (double)number, (double)state->shown[1][at], word);
    else if (state->dtype == WF_BOOL)
        snprintf(word, WORD_BYTES, "%*s", state->shape.rank ? 5 : 0,
                 number != 0 ? "True" : "False");
    else if (!is_float(state->dtype))
        snprintf(word, WORD_BYTES, "%*.0Lf", state->integer_columns, number);
    else if (state->shape.rank == 0)
        float_text_scalar(state->dtype, (double)number, word);
    else
        float_text_element(state->layouts[0], (double)number, word);
}

static void choose_layout(printer *state)
{
    if (is_float(state->dtype)) {
        state->layouts[0] = float_layout_for(state->dtype, state->shown[0], state->shown_count);
        /* An imaginary part's sign has a column of its own. */
        long double *magnitudes = state->shown[1] + state->shown_count;
        for (size_t at = 0; state->parts == 2 && at < state->shown_count; at++)
            magnitudes[at] = fabsl(state->shown[1][at]);
        state->layouts[1] = float_layout_for(state->dtype, magnitudes, state->shown_count);
        return;
    }
    for (size_t at = 0; at < state->shown_count; at++) {
        const int columns = snprintf(NULL, 0, "%.0Lf", state->shown[0][at]);
        if (columns > state->integer_columns)
            state->integer_columns = columns;
    }
}

/* Spaces are owed until a word follows on the same line, so that no line ends with one. */
typedef struct line {
    int indent, column, owed;
} line;

static void print_word(line *current, const char *word)
{
    const int columns = (int)strlen(word);
    if (current->column > current->indent &&
        current->column + columns > LINE_COLUMNS - current->indent) {
        putchar('\n');
        current->column = current->owed = current->indent;
    }
    int visible = columns;
    while (visible > 0 && word[visible - 1] == ' ')
        visible--;
    printf("%*s%.*s", current->owed, "", visible, word);
    current->owed = columns - visible + 1;
    current->column += columns + 1;
}

static void print_row(printer *state, int axis)
{
    line current = {.indent = axis + 1, .column = axis + 1};
    for (int64_t at = 0; at < shown_along(state, axis); at++) {
        char word[ELEMENT_BYTES];
        if (at == EDGE_ITEMS && has_gap(state, axis))
            print_word(&current, "...");
        write_element(state, state->printed_count++, word);
        print_word(&current, word);
    }
    printf("%*s", current.owed - 1, "");
}

static void part_blocks(const printer *state, int axis)
{
    for (int64_t inner = axis + 1; inner < state->shape.rank; inner++)
        putchar('\n');
    printf("%*s", axis + 1, "");
}

static void print_block(printer *state, int axis)
{
    const bool is_row = axis == state->shape.rank - 1;
    putchar('[');
    if (is_row)
        print_row(state, axis);
    for (int64_t at = 0; !is_row && at < shown_along(state, axis); at++) {
        if (at > 0)
            part_blocks(state, axis);
        if (at == EDGE_ITEMS && has_gap(state, axis)) {
            fputs("...", stdout);
            part_blocks(state, axis);
        }
        print_block(state, axis + 1);
    }
    putchar(']');
}

static void print_data(printer *state)
{
    size_t count = 1;
    for (int axis = 0; axis < state->shape.rank; axis++)
        count *= (size_t)shown_along(state, axis);
    state->shown[0] = allocate_or_exit(3 * count, sizeof **state->shown);
    state->shown[1] = state->shown[0] + count;
    collect(state, 0, 0);
    choose_layout(state);
    char word[ELEMENT_BYTES] = "";
    if (state->shape.rank == 0)
        write_element(state, 0, word);
    else
        print_block(state, 0);
    puts(word);
    free(state->shown[0]);
}

int64_t print_rows_for_summary(int64_t row_size)
{
    return MOST_IN_FULL / row_size + SUMMARY_ITEMS + 1;
}

outcome print_array(wf_array array)
{
    REQUIRE(report_status(wf_check(array)));
    if (wf_size(array) == 0) {
        puts("[]");
        return SUCCEEDED;
    }
    const size_t bytes = (size_t)wf_bytes(array);
    void *data = allocate_or_exit(bytes, 1);
    const outcome read = report_status(wf_read(array, data, bytes));
    const wf_dtype dtype = wf_dtype_of(array);
    printer state = {.dtype = dtype == WF_C64    ? WF_F32
                              : dtype == WF_C128 ? WF_F64
                                                 : dtype,
                     .parts = dtype == WF_C64 || dtype == WF_C128 ? 2 : 1,
                     .shape = wf_shape_of(array),
                     .summarised = wf_size(array) > MOST_IN_FULL,
                     .data = data};
    if (read == SUCCEEDED)
        print_data(&state);
    free(data);
    return read;
}
