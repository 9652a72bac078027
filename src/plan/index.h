/* Index expressions, with the sizes of one trace filled in.
 *
 * A form is a constant plus multiples of atoms; an atom is a loop variable, an element of an
 * array of indices, or a quotient, remainder, clamp or range test of an earlier form. Both are
 * shared when equal and named by number, so two reads of the same element have the same numbers.
 * Known ranges remove most atoms that a reshape or a roll would bring. */
#ifndef WEFT_SRC_PLAN_INDEX_H
#define WEFT_SRC_PLAN_INDEX_H

#include "support/arena.h"

typedef int32_t form_id;

enum { FORM_ZERO = 0, NO_FORM = -1 };

typedef enum atom_kind {
    ATOM_LOOP,
    ATOM_TILE_OFFSET,
    ATOM_QUOTIENT,
    ATOM_MODULO,
    ATOM_CLAMP,
    ATOM_OUTSIDE,
    ATOM_LOADED
} atom_kind;

typedef struct index_range {
    int64_t low, high; /* inclusive */
    uint64_t loops;    /* a bit for each loop that it depends on */
    bool indirect;     /* it depends on an ATOM_LOADED */
} index_range;

typedef struct index_atom {
    atom_kind kind;
    int32_t operand; /* a loop's number, a request's, or a form */
    int64_t bound;   /* the divisor, or the highest value that a clamp or a test allows */
    index_range range;
} index_atom;

typedef struct index_term {
    int64_t atom, coefficient;
} index_term;

typedef struct index_form {
    int64_t constant;
    int32_t term_count;
    const index_term *terms; /* by rising atom */
    index_range range;
} index_form;

typedef struct index_pool {
    arena *scratch;
    LIST(index_atom) atoms;
    LIST(index_form) forms;
    int64_t magnitude; /* no partial sum of any form is larger */
    /* A bit for each loop that was merged with another. Their ranges hold only for their sum, so a
     * division leaves their terms together. */
    uint64_t merged_loops;
} index_pool;

void index_pool_init(index_pool *pool, arena *scratch);

static inline const index_form *index_form_at(const index_pool *pool, form_id form)
{
    return &pool->forms.items[form];
}

form_id index_constant(index_pool *pool, int64_t value);
form_id index_loop(index_pool *pool, int32_t loop, int64_t extent);

/* A loop's variable, counted from the start of its tile. */
form_id index_tile_offset(index_pool *pool, int32_t loop, int64_t tile);

/* The value of a group's request, which is known to be below `extent`. */
form_id index_loaded(index_pool *pool, int32_t request, uint64_t loops, int64_t extent);

/* base + factor * added */
form_id index_add(index_pool *pool, form_id base, int64_t factor, form_id added);

/* These round down. */
form_id index_quotient(index_pool *pool, form_id dividend, int64_t divisor);
form_id index_modulo(index_pool *pool, form_id dividend, int64_t divisor);

form_id index_clamp(index_pool *pool, form_id form, int64_t highest);

/* 1 where the form is below 0 or above `highest`, and otherwise 0. */
form_id index_outside(index_pool *pool, form_id form, int64_t highest);

form_id index_shift(index_pool *pool, form_id form, int64_t by);

/* `to` less `from`, if that is a constant; otherwise INT64_MAX. */
int64_t index_distance(const index_pool *pool, form_id from, form_id to);

/* The atom, if the form is that atom plus a constant; otherwise NULL. */
const index_atom *index_only_atom(const index_pool *pool, form_id form);

/* Whether the atom's operand is a form. */
static inline bool atom_is_derived(const index_atom *atom)
{
    return atom->kind >= ATOM_QUOTIENT && atom->kind <= ATOM_OUTSIDE;
}

form_id index_of_atom(index_pool *pool, int64_t atom);

/* Between a position along each axis and a row-major position. */
form_id index_flatten(index_pool *pool, int rank, const int64_t *extents, const form_id *along);
void index_unflatten(index_pool *pool, form_id flat, int rank, const int64_t *extents,
                     form_id *along);

/* Of the loop's own variable, outside any other atom. */
int64_t index_coefficient(const index_pool *pool, form_id form, int32_t loop);

/* What a form adds when one loop steps. */
typedef struct index_step {
    int64_t stride;
    bool is_known;
    bool has_boundary; /* it holds only between the boundaries of a roll, a pad or a reshape */
} index_step;

index_step index_step_along(const index_pool *pool, form_id form, int32_t loop);

/* That, in the classes that matter for the cost of an access. */
typedef enum slope {
    SLOPE_UNIFORM,
    SLOPE_UNIT,
    SLOPE_MOSTLY_UNIT, /* backwards, or with boundaries */
    SLOPE_SCATTERED
} slope;

slope index_slope(const index_pool *pool, form_id form, int32_t loop);

/* The stride, if it is known and has no boundary; otherwise 0. */
int64_t index_stride(const index_pool *pool, form_id form, int32_t loop);

#endif
