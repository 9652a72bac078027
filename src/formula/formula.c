/* The public functions, and the cache of parsed formulas. */
#include "src/formula/bytecode.h"
#include "src/formula/value.h"
#include "src/function/function.h"
#include "src/graph/array.h"
#include "src/graph/trace.h"
#include "support/thread.h"

#include <stdlib.h>
#include <weft/weft.h>

/* Threads that parse for themselves share no lock, and no count of references. */
enum { SHARDS = 16, SHARD_BYTES = 2 << 20 };

static struct {
    _Alignas(CACHE_LINE_BYTES) cache compiled_formulas;
} shards[SHARDS];

static void lock_cache(void)
{
    for (int at = 0; at < SHARDS; at++)
        pthread_mutex_lock(&shards[at].compiled_formulas.lock);
}

static void unlock_cache(void)
{
    for (int at = 0; at < SHARDS; at++)
        pthread_mutex_unlock(&shards[at].compiled_formulas.lock);
}

static void prepare_shards(void)
{
    for (int at = 0; at < SHARDS; at++)
        cache_init(&shards[at].compiled_formulas, SHARD_BYTES);
    /* A child must not inherit a lock from a thread that it does not have. */
    pthread_atfork(lock_cache, unlock_cache, unlock_cache);
}

wf_status bytecode_find(const char *formula, bytecode **found)
{
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    if (!formula)
        return error_set(WF_ERROR_ARGUMENT, "the formula is NULL");
    const span source = {formula, strnlen(formula, WF_MAX_FORMULA_BYTES + 1)};
    if (source.length > WF_MAX_FORMULA_BYTES)
        return error_set(WF_ERROR_LIMIT, "the formula is longer than %d bytes",
                         WF_MAX_FORMULA_BYTES);
    pthread_once(&prepared, prepare_shards);
    cache *compiled_formulas = &shards[thread_number() % SHARDS].compiled_formulas;
    *found = (bytecode *)cache_find(compiled_formulas, source.start, source.length);
    if (!*found) {
        TRY(bytecode_compile(source, found));
        (*found)->has_shortcut = shortcut_suits(*found);
        cache_insert(compiled_formulas, &(*found)->cached);
    }
    return WF_OK;
}

/* wf_scope_return for several arrays. */
static void return_from_scope(wf_scope scope, wf_array *results, size_t count)
{
    for (size_t at = 1; at < count; at++)
        results[at] = wf_hold(results[at]);
    results[0] = wf_scope_return(scope, results[0]);
    for (size_t at = 1; at < count; at++) {
        const wf_array held = results[at];
        results[at] = array_temporary(held);
        wf_release(held);
    }
}

static wf_status fail_all(wf_array *results, size_t count, wf_array failure)
{
    for (size_t at = 0; at < count; at++)
        results[at] = failure;
    return wf_check(failure);
}

static wf_status run_in_scope(const bytecode *compiled, const bindings *bound, wf_array *results,
                              size_t count)
{
    if (count != (size_t)compiled->result_count) {
        error_format("the formula has %d result%s, and the call asks for %zu",
                     compiled->result_count, compiled->result_count == 1 ? "" : "s", count);
        diagnostic_point(compiled->source, compiled->result_position);
        return fail_all(results, count, array_error(WF_ERROR_FORMULA));
    }
    if (compiled->has_shortcut && shortcut_run(compiled, bound, results))
        return WF_OK;
    const wf_scope scope = wf_scope_begin();
    if (!bytecode_run(compiled, bound, results)) {
        wf_scope_end(scope);
        return fail_all(results, count, results[0]);
    }
    /* A number that a loop leaves is not known until it has run, so the caller gets an array. */
    for (size_t at = 0; at < count; at++)
        results[at] = value_settle_symbol(results[at]);
    return_from_scope(scope, results, count);
    for (size_t at = 0; at < count; at++)
        if (value_check_fresh(results[at]) != WF_OK)
            return fail_all(results, count, results[at]);
    return WF_OK;
}

static wf_status evaluate(const char *formula, const bindings *bound, wf_array *results,
                          size_t count)
{
    if (!results)
        return error_set(WF_ERROR_ARGUMENT, "the place for the formula's results is NULL");
    bytecode *compiled = NULL;
    wf_status status = bound->count > 0 && !bound->values
                           ? error_set(WF_ERROR_ARGUMENT, "the formula's values are NULL")
                           : bytecode_find(formula, &compiled);
    if (status != WF_OK)
        return fail_all(results, count, array_error(status));
    const wf_context *context = binding_context(bound);
    const lent_options outer = trace_lend_options((lent_options){context, trace_options(context)});
    status = run_in_scope(compiled, bound, results, count);
    trace_lend_options(outer);
    cache_item_release(&compiled->cached);
    return status;
}

wf_status wf_exprs(wf_context *context, wf_array *results, size_t result_count, const char *formula,
                   size_t count, const char *const *names, const wf_array *values)
{
    bindings bound = {.context = context, .count = count, .values = values, .names = names};
    wf_status status = binding_sort(&bound);
    status = status == WF_OK ? evaluate(formula, &bound, results, result_count)
                             : fail_all(results, results ? result_count : 0, array_error(status));
    free(bound.sorted);
    return status;
}

wf_array wf_expr(wf_context *context, const char *formula, size_t count, const char *const *names,
                 const wf_array *values)
{
    wf_array result;
    wf_exprs(context, &result, 1, formula, count, names, values);
    return result;
}

wf_status wf_detail_exprs(wf_context *context, wf_array *results, size_t result_count,
                          const char *spelling, const char *formula, size_t count,
                          const wf_array *values)
{
    span names[BINDING_MOST_SPELLED];
    const wf_status status = binding_read_spelling(spelling, count, names);
    if (status != WF_OK)
        return fail_all(results, results ? result_count : 0, array_error(status));
    const bindings bound = {
        .context = context, .count = count, .values = values, .spelled_names = names};
    return evaluate(formula, &bound, results, result_count);
}

wf_array wf_detail_expr(wf_context *context, const char *spelling, const char *formula,
                        size_t count, const wf_array *values)
{
    wf_array result;
    wf_detail_exprs(context, &result, 1, spelling, formula, count, values);
    return result;
}

int64_t wf_expr_result_count(const char *formula)
{
    bytecode *compiled;
    if (bytecode_find(formula, &compiled) != WF_OK)
        return -1;
    const int64_t count = compiled->result_count;
    cache_item_release(&compiled->cached);
    return count;
}

typedef struct tracing {
    const bytecode *compiled;
    bindings bound;
} tracing;

static wf_status trace_formula(void *user, const wf_array *arguments, wf_array *results)
{
    tracing *job = user;
    job->bound.values = arguments;
    return bytecode_run(job->compiled, &job->bound, results) ? WF_OK : failure_report(*results);
}

wf_function *wf_compile(wf_context *context, const char *formula, size_t count,
                        const char *const *names, const wf_array *values)
{
    if (count > 0 && !values)
        return function_failed(error_set(WF_ERROR_ARGUMENT, "the formula's values are NULL"));
    bytecode *compiled;
    wf_status status = bytecode_find(formula, &compiled);
    if (status != WF_OK)
        return function_failed(status);
    tracing job = {compiled,
                   {.context = context, .count = count, .values = values, .names = names}};
    job.bound.context = binding_context(&job.bound);
    const function_request request = {.context = job.bound.context,
                                      .argument_count = count,
                                      .result_count = (size_t)compiled->result_count,
                                      .models = values,
                                      .names = names,
                                      .trace = trace_formula,
                                      .user = &job};
    status = binding_sort(&job.bound);
    wf_function *made = status == WF_OK ? function_create(&request) : function_failed(status);
    free(job.bound.sorted);
    cache_item_release(&compiled->cached);
    return made;
}

wf_function *wf_detail_compile(wf_context *context, const char *spelling, const char *formula,
                               size_t count, const wf_array *values)
{
    span spelled[BINDING_MOST_SPELLED];
    const wf_status status = binding_read_spelling(spelling, count, spelled);
    char *copy = status == WF_OK ? strdup(spelling) : NULL;
    if (!copy)
        return function_failed(status == WF_OK ? error_out_of_memory() : status);
    const char *names[BINDING_MOST_SPELLED];
    for (size_t at = 0; at < count; at++) {
        char *name = copy + (spelled[at].start - spelling);
        name[spelled[at].length] = '\0';
        names[at] = spelled[at].length > 0 ? name : NULL;
    }
    wf_function *made = wf_compile(context, formula, count, names, values);
    free(copy);
    return made;
}
