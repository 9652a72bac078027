/* The gradients of the calls in linalg_call.c. A rule that needs the call's other results builds
 * the call again, and the planner merges the two if they are evaluated together. */
#include "src/ops/complex.h"
#include "src/ops/linalg.h"

/* A call's part in a gradient, with its pairs as complex arrays. */
typedef struct reversal {
    const call_pullback *through;
    linalg_routine routine;
    int variant;
    bool is_complex;
    wf_array operand; /* the first */
} reversal;

static wf_array unpack(const reversal *call, wf_array pairs)
{
    return call->is_complex ? complex_from_pairs(pairs) : pairs;
}

static wf_array refuse(const char *what)
{
    return compose_fail(WF_ERROR_ARGUMENT, "grad: %s no gradient", what);
}

/* The gradient for a Hermitian matrix of which only the lower triangle is read. */
static wf_array fold_down(wf_array whole)
{
    return COMPOSE_FORMULA("tril($1) + conj(triu($1, 1).mT)", whole);
}

/* The call gives X = B @ inv(A), or with A transposed. */
static wf_array solve_rule(const reversal *call, int which)
{
    const call_pullback *through = call->through;
    const wf_array operands[] = {call->operand, through->operands[1],
                                 wf_conj(unpack(call, through->cotangent))};
    wf_array for_b;
    linalg_call(LINALG_SOLVE, !call->variant, operands, &for_b);
    for_b = wf_conj(for_b);
    if (which == 2)
        return for_b;
    return COMPOSE_FORMULA(call->variant ? "-$2.mT @ conj($1)" : "conj($1.mT) @ -$2",
                           unpack(call, through->value), for_b);
}

/* For a function of the pivots' product, each pivot times its cotangent is the same number. */
static wf_array determinant_rule(const reversal *call)
{
    return COMPOSE_FORMULA("(conj($1.diagonal(0, -2, -1)) * $2.diagonal(0, -2, -1))"
                           "[..., :1, None] * conj(linalg.inv($3).mT)",
                           unpack(call, call->through->value),
                           unpack(call, call->through->cotangent), call->operand);
}

static wf_array cholesky_rule(const reversal *call)
{
    return fold_down(COMPOSE_FORMULA("upper = conj(tril($1).mT)\n"
                                     "p = upper @ tril($2)\n"
                                     "p = (tril(p) + conj(tril(p, -1).mT)) / 2\n"
                                     "half = conj(linalg.solve(upper, p).mT)\n"
                                     "whole = linalg.solve(upper, half)\n"
                                     "(whole + conj(whole.mT)) / 2",
                                     unpack(call, call->through->value),
                                     unpack(call, call->through->cotangent)));
}

/* The rules below work on the matrices as the library sees them. */
static wf_array transposed_cotangent(const reversal *call)
{
    return wf_matrix_transpose(unpack(call, call->through->cotangent));
}

static wf_array qr_rule(const reversal *call, const wf_array results[2])
{
    if (call->variant != VECTORS_THIN ||
        wf_extent(call->operand, -1) < wf_extent(call->operand, -2))
        return refuse("a complete qr, or that of a wide matrix, has");
    const wf_array q = wf_matrix_transpose(results[0]), g = transposed_cotangent(call);
    const wf_array r = COMPOSE_FORMULA("triu($1.mT[..., :$1.shape[-2], :])", results[1]);
    const bool is_q = call->through->result == 0;
    const wf_array m = COMPOSE_FORMULA(
        is_q ? "-conj($1.mT) @ $2" : "$3 @ conj(triu($1[..., :$1.shape[-1], :]).mT)", g, q, r);
    const wf_array mirrored =
        COMPOSE_FORMULA("$1 @ ((tril($2) + conj(tril($2).mT) + tril($2, -1) + "
                        "conj(tril($2, -1).mT)) / 2)",
                        q, m);
    return linalg_adjoint(
        wf_linalg_solve(r, linalg_adjoint(is_q ? wf_add(mirrored, g) : mirrored)));
}

/* 1 / (values[j] - values[i]) at row i and column j, and 0 on the diagonal. */
static wf_array inverse_gaps(wf_array values)
{
    return COMPOSE_FORMULA("apart = ~eye($1.shape[-1], dtype=bool)\n"
                           "apart / where(apart, $1[..., None, :] - $1[..., None], 1)",
                           values);
}

static wf_array eigh_rule(const reversal *call, const wf_array results[2])
{
    const wf_array vectors = wf_matrix_transpose(results[1]);
    if (call->through->result == 0)
        return fold_down(COMPOSE_FORMULA("$1 * $2[..., None, :] @ conj($1.mT)", vectors,
                                         call->through->cotangent));
    return fold_down(COMPOSE_FORMULA("whole = $1 @ ($3 * (conj($1.mT) @ $2)) @ conj($1.mT)\n"
                                     "(whole + conj(whole.mT)) / 2",
                                     vectors, transposed_cotangent(call),
                                     inverse_gaps(results[0])));
}

/* For the cotangent `g` of the singular vectors on one side. */
static wf_array singular_vector_rule(wf_array own, wf_array values, wf_array other, wf_array g)
{
    const wf_array within = COMPOSE_FORMULA("m = $1.mT @ $3\n"
                                            "$1 @ ($4 * (m - m.mT) * $2[..., None, :])",
                                            own, values, g, inverse_gaps(wf_square(values)));
    const bool spans_all = wf_extent(own, -1) == wf_extent(own, -2);
    return wf_matmul(spans_all ? within
                               : COMPOSE_FORMULA("$4 + ($3 - $1 @ ($1.mT @ $3)) / $2[..., None, :]",
                                                 own, values, g, within),
                     wf_matrix_transpose(other));
}

static wf_array svd_rule(const reversal *call, const wf_array results[3])
{
    const wf_array left = wf_matrix_transpose(results[0]), g = call->through->cotangent;
    if (call->through->result == 1)
        return COMPOSE_FORMULA("k = $3.shape[-1]\n"
                               "$1[..., :k] * $3[..., None, :] @ $2.mT[..., :k, :]",
                               left, results[2], g);
    if (call->is_complex)
        return refuse("the singular vectors of a complex matrix have");
    if (call->variant == VECTORS_SQUARE)
        return refuse("with full_matrices, the singular vectors have");
    return call->through->result == 0
               ? singular_vector_rule(left, results[1], results[2], wf_matrix_transpose(g))
               : wf_matrix_transpose(singular_vector_rule(results[2], results[1], left, g));
}

static wf_array apply_rule(const reversal *call, int which)
{
    if (call->routine == LINALG_SOLVE)
        return solve_rule(call, which);
    if (call->routine == LINALG_DETERMINANT)
        return determinant_rule(call);
    if (call->routine == LINALG_CHOLESKY)
        return cholesky_rule(call);
    wf_array results[FACTOR_MOST_ARRAYS];
    linalg_call(call->routine, call->variant == VECTORS_NONE ? VECTORS_THIN : call->variant,
                &call->operand, results);
    return wf_matrix_transpose((call->routine == LINALG_QR     ? qr_rule
                                : call->routine == LINALG_EIGH ? eigh_rule
                                                               : svd_rule)(call, results));
}

wf_array linalg_pull_back(const call_pullback *through, int which)
{
    reversal call = {.through = through,
                     .routine = (linalg_routine)through->options[LINALG_ROUTINE],
                     .variant = (int)through->options[LINALG_VARIANT],
                     .is_complex = dtype_is_complex((int)through->options[LINALG_TYPE])};
    if (call.routine == LINALG_LU)
        return through->cotangent;
    if (call.routine == LINALG_EIG)
        return compose_fail(WF_ERROR_TYPE, "eig and eigvals have no gradient; eigh has one");
    if (call.routine == LINALG_SOLVE && which == 1)
        return WF_NO_ARRAY;
    call.operand = unpack(&call, through->operands[0]);
    const wf_array part = apply_rule(&call, which);
    return call.is_complex ? complex_to_pairs(part) : part;
}
