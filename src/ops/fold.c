#include "src/ops/fold.h"

#include "codegen/portable.h"
#include "src/graph/array.h"
#include "src/graph/trace.h"
#include "src/ops/promote.h"
#include "src/ops/weak_integer.h"
#include "support/float_mode.h"

typedef struct folding {
    operation which;
    wf_dtype working;
    scalar *values; /* the result replaces the first */
} folding;

static wf_status fold_portably(arena *scratch, void *job_pointer)
{
    const folding *job = job_pointer;
    const wf_dtype result = operation_gives_bool(job->which) ? WF_BOOL : job->working;
    *job->values =
        portable_evaluate(portable_prepare(scratch, job->which, job->working, result), job->values);
    return WF_OK;
}

static wf_status fold_values(folding job)
{
    if (trace_options(NULL) & TRACE_PORTABLE_MATH)
        return arena_run(fold_portably, &job);
    *job.values = operation_evaluate(job.which, job.working, job.values);
    return WF_OK;
}

/* The type for the bits of weak integers. One that does not fit it is then an error. */
static wf_dtype type_for_bits(const operation_row *row, const operand *operands)
{
    bool negative = false, large = false;
    for (int at = 0; at < row->arity; at++) {
        negative |= operands[at].dtype == WF_I64 && operands[at].value.integer < 0;
        large |= operands[at].dtype == WF_U64;
    }
    return large && !negative ? WF_U64 : WF_I64;
}

wf_status fold_working_type(operation which, operand *operands, wf_dtype *working)
{
    const operation_row *row = &operation_table[which];
    bool widens_bool = row->rule != RULE_BITS && row->rule != RULE_SELECT;
    for (int at = 0; at < row->arity; at++)
        widens_bool &= operand_is_weak(&operands[at]);
    for (int at = 0; at < row->arity; at++)
        if (widens_bool && operands[at].dtype == WF_BOOL)
            operands[at].dtype = WF_I64;
    return promote_for_operation(NULL, which, operands, working);
}

static wf_array fold_in_strict_mode(operation which, const operand *given)
{
    const operation_row *row = &operation_table[which];
    operand operands[NODE_MAX_OPERANDS] = {{0}};
    uint32_t flags = TAG_WEAK | TAG_LITERAL;
    for (int at = 0; at < row->arity; at++) {
        operands[at] = given[at];
        flags &= given[at].flags;
    }

    wf_dtype working;
    wf_status status = fold_working_type(which, operands, &working);
    if (status == WF_OK && (flags & TAG_WEAK) && working == WF_I64) {
        wf_array folded;
        if (weak_integer_fold(which, operands, flags, &folded))
            return folded;
        working = which == OP_POW ? WF_F64 : type_for_bits(row, operands);
    }

    scalar values[NODE_MAX_OPERANDS] = {{0}};
    for (int at = 0; status == WF_OK && at < row->arity; at++) {
        const wf_dtype wanted = row->rule == RULE_SELECT && at == 0 ? WF_BOOL : working;
        status = operand_convert_number(row->name, &operands[at], wanted, &values[at]);
    }
    if (status == WF_OK && (row->rule != RULE_ROUNDING || dtype_is_float(working)))
        status = fold_values((folding){which, working, values});
    if (status != WF_OK)
        return array_error(status);
    const scalar result = values[0];
    if (operation_gives_bool(which))
        return number_make(WF_BOOL, flags, result);
    if ((flags & TAG_WEAK) && working == WF_U64 && result.natural <= INT64_MAX)
        return number_make(WF_I64, flags, result);
    return number_make(working, flags, result);
}

wf_array fold_numbers(operation which, const operand *operands)
{
    const float_mode mode = float_mode_enter();
    const wf_array result = fold_in_strict_mode(which, operands);
    float_mode_leave(mode);
    return result;
}
