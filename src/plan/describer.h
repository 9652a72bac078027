/* A kernel description in the making: what describe.c and describe_index.c share. */
#ifndef WEFT_SRC_PLAN_DESCRIBER_H
#define WEFT_SRC_PLAN_DESCRIBER_H

#include "src/plan/loops.h"

typedef struct known_product {
    index_term term;
    bool is_constant;
    int32_t factor, value;
} known_product;

/* The constant that the addresses of a stencil's loads from one entry are counted from. */
typedef struct known_offset {
    int32_t entry, value;
    int64_t constant;
} known_offset;

typedef struct describer {
    const planner *state;
    group *owner;
    LIST(kernel_value) values;
    LIST(kernel_parameter) parameters;
    LIST(int64_t) bindings;
    LIST(known_product) products;
    LIST(known_offset) offsets;
    int32_t *form_values[2], *atom_values; /* each a value plus one, or 0 */
    int32_t loop_numbers[KERNEL_MAX_LOOPS];
} describer;

describer describer_begin(const planner *state, group *owner);

static inline kernel_value value_make(kernel_value_kind kind, int type, uint64_t detail,
                                      int32_t first, int32_t second)
{
    return (kernel_value){.kind = (uint8_t)kind,
                          .type = (uint8_t)type,
                          .operands = {first, second, NO_VALUE, NO_VALUE},
                          .detail = detail};
}

int32_t describer_add(describer *out, kernel_value value);
int32_t describer_add_operation(describer *out, operation which, int type, int32_t first,
                                int32_t second);
uint64_t describer_add_parameter(describer *out, parameter_kind kind, int type, int64_t binding);

/* An index, as a constant or else a parameter of that kind. */
int32_t describe_number(describer *out, parameter_kind kind, int64_t number, bool is_constant);

/* The numbers in a local buffer's address follow from the schedule, so they are constants. */
int32_t describe_form(describer *out, form_id form, bool is_local);

/* The loads of a stencil lie a few steps apart along each loop. Those steps are compiled in, so
 * that the device's compiler sees which loads meet. */
int32_t describe_address(describer *out, const request *load);

int32_t describe_request(describer *out, request *asked);

#endif
