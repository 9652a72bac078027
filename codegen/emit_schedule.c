/* A description's schedule, as a loop nest in the manner of Halide's print_loop_nest. */
#include "codegen/emitters.h"
#include "codegen/lower/dependence.h"
#include "codegen/names.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct nest_printer {
    arena *scratch;
    const kernel *description;
    const uint64_t *words;
    const dependence *facts;
    text *out;
} nest_printer;

PRINTF_LIKE(3, 4)
static void print_line(const nest_printer *printer, int depth, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_print(printer->out, "%*s%s\n", 2 * depth, "", line);
}

/* Of an extent or a tile. A last window may be shorter than this. */
static int64_t number_of(const nest_printer *printer, int32_t value)
{
    const kernel_value *each = &printer->description->values[value];
    if (each->kind == VALUE_OPERATION)
        return number_of(printer, each->operands[0]);
    return (int64_t)(each->kind == VALUE_CONSTANT ? each->detail : printer->words[each->detail]);
}

static int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

static int64_t extent_of(const nest_printer *printer, int32_t loop)
{
    const kernel_loop *loops = kernel_loops(printer->description);
    const int32_t follows = loops[loop].follows;
    return number_of(printer, loops[loop].extent) +
           (follows < 0 ? 0 : number_of(printer, loops[follows].tile));
}

/* 0 if the loop is not tiled. */
static int64_t tile_of(const nest_printer *printer, int32_t loop)
{
    const int32_t tile = kernel_loops(printer->description)[loop].tile;
    return tile == NO_VALUE ? 0 : number_of(printer, tile);
}

static int print_loop(const nest_printer *printer, int depth, const char *role, int32_t loop,
                      const char *part, int64_t steps, const char *note)
{
    print_line(printer, depth, "%s %s%s in [0, %" PRId64 ")%s:", role,
               name_loop(printer->scratch, loop), part, steps, note);
    return depth + 1;
}

static int print_lanes(const nest_printer *printer, int depth, const kernel_stage *stage)
{
    static const char *const layouts[] = {[LANES_ADJACENT] = "",
                                          [LANES_INTERLEAVED] = ", interleaved",
                                          [LANES_IN_COLUMN] = ", down a column"};
    static const char *const tails[] = {[TAIL_NONE] = "",
                                        [TAIL_MASKED] = ", masked",
                                        [TAIL_SPLIT] = ", with a tail",
                                        [TAIL_SHIFTED] = ", shifted inwards",
                                        [TAIL_PEELED] = ", peeled at both ends"};
    const stage_schedule *schedule = &stage->schedule;
    if (schedule->lanes == 1)
        return depth;
    return print_loop(
        printer, depth, "vectorized", stage_last_loop(stage), ".lane", schedule->lanes,
        arena_print(printer->scratch, "%s%s", layouts[schedule->layout], tails[schedule->tail]));
}

/* The part of one of stage 0's loops that a CPU's task runs. */
static int print_tile_loop(const nest_printer *printer, int depth, int32_t loop)
{
    const kernel_stage *parallel = &printer->description->stages[0];
    const int64_t extent = extent_of(printer, loop), tile = tile_of(printer, loop);
    const bool is_last = loop == stage_last_loop(parallel);
    const int64_t steps =
        divide_up(tile < extent ? tile : extent, is_last ? parallel->schedule.lanes : 1);
    depth = print_loop(printer, depth, "for", loop, ".inner", steps, "");
    return is_last ? print_lanes(printer, depth, parallel) : depth;
}

static int print_inner_loops(const nest_printer *printer, int depth, int32_t number)
{
    const kernel *description = printer->description;
    const kernel_stage *stage = &description->stages[number];
    const stage_schedule *schedule = &stage->schedule;
    const int32_t sharing = stage_sharing(description, number);
    if (schedule->carries) {
        print_line(printer, depth,
                   "for %s in the trips:", name_loop(printer->scratch, stage->first_loop));
        return schedule->level == AT_ELEMENT
                   ? depth + 1
                   : print_tile_loop(printer, depth + 1, stage_last_loop(&description->stages[0]));
    }
    for (int32_t loop = stage->first_loop; loop <= stage_last_loop(stage); loop++) {
        const bool is_last = loop == stage_last_loop(stage);
        const int64_t step = is_last ? schedule->lanes * (schedule->is_fused ? 1 : sharing) : 1;
        const char *note = schedule->is_fused ? ", fused" : "";
        const kernel_loop *own = &kernel_loops(description)[loop];
        if (schedule->level == AT_TILE)
            note = arena_print(printer->scratch, ", the tile of %s and a halo of %" PRId64,
                               name_loop(printer->scratch, own->follows),
                               number_of(printer, own->extent));
        const bool is_threads = schedule->level == AT_TILE && target_is_gpu(&description->device);
        if (is_last && schedule->sum_block)
            note = arena_print(printer->scratch, "%s, summed in blocks of %d", note,
                               schedule->sum_block);
        depth = print_loop(printer, depth,
                           is_threads              ? "gpu_thread"
                           : schedule->is_unrolled ? "unrolled"
                                                   : "for",
                           loop, step > 1 ? ".outer" : "",
                           divide_up(extent_of(printer, loop), step), note);
    }
    if (sharing > 1)
        depth = print_loop(printer, depth, "gpu_thread", stage_last_loop(stage), ".thread", sharing,
                           "");
    const int32_t last = stage_last_loop(&description->stages[0]);
    if (schedule->level == AT_TILE_TRANSPOSED)
        print_line(printer, depth++, "for each block of the tile, transposed in registers:");
    return schedule->level == AT_TILE_ROW ? print_tile_loop(printer, depth, last)
                                          : print_lanes(printer, depth, stage);
}

static const char *name_of_result(const nest_printer *printer, const kernel_value *result)
{
    if (result->kind == VALUE_NEXT || result->kind == VALUE_WHILE)
        return result->kind == VALUE_NEXT ? "carried" : "going";
    const bool is_in_buffer =
        result->kind != VALUE_REDUCE ||
        printer->description->stages[result->stage].schedule.level == AT_TILE_ROW;
    return is_in_buffer
               ? name_parameter(printer->scratch, printer->description, (int32_t)result->detail)
               : reduction_name(result->operation);
}

static void print_result(const nest_printer *printer, int depth, const kernel_value *result)
{
    const bool accumulates = result->kind != VALUE_STORE;
    print_line(printer, depth, "%s%s %s ...%s%s", name_of_result(printer, result),
               result->kind < VALUE_STORE ? "" : "[...]", accumulates ? "<-" : "=",
               result->access.hints & ACCESS_STREAMED ? ", streamed" : "",
               printer->description->stages[result->stage].edge != NO_VALUE
                   ? ", specialised for the interior"
                   : "");
}

static void print_children(const nest_printer *printer, int depth, int32_t parent,
                           compute_level level);

static void print_pass(const nest_printer *printer, int depth, int32_t stage, int32_t phase)
{
    const kernel *description = printer->description;
    LIST(const kernel_value *) results = {0};
    const char *names = "";
    for (int32_t value = 0; value < description->value_count; value++) {
        const kernel_value *each = &description->values[value];
        if (!value_is_result(each) || value_is_for_interior(each) || each->stage != stage ||
            printer->facts[value].phase != phase)
            continue;
        names = arena_print(printer->scratch, "%s%s%s", names, *names ? ", " : "",
                            name_of_result(printer, each));
        LIST_PUSH(printer->scratch, results, each);
    }
    if (results.count == 0)
        return;
    print_line(printer, depth, "produce %s:", names);
    depth = print_inner_loops(printer, depth + 1, stage);
    print_children(printer, depth, stage, AT_ELEMENT);
    for (int32_t value = 0; value < description->value_count; value++)
        if (description->values[value].kind == VALUE_SCAN &&
            description->values[value].stage == stage)
            print_line(printer, depth, "running %s <- ...",
                       reduction_name(description->values[value].operation));
    for (int32_t at = 0; at < results.count; at++)
        print_result(printer, depth, results.items[at]);
}

static void print_children(const nest_printer *printer, int depth, int32_t parent,
                           compute_level level)
{
    const kernel *description = printer->description;
    int32_t last_phase = 0;
    for (int32_t value = 0; value < description->value_count; value++)
        if (printer->facts[value].phase > last_phase)
            last_phase = printer->facts[value].phase;
    for (int32_t phase = 1; phase <= last_phase; phase++)
        for (int32_t turn = 1; turn < description->stage_count; turn++) {
            const int32_t stage = kernel_stage_in_turn(description, turn);
            if (description->stages[stage].parent == parent &&
                description->stages[stage].schedule.level == level)
                print_pass(printer, depth, stage, phase);
        }
}

static void print_locals(const nest_printer *printer, int depth)
{
    const kernel *description = printer->description;
    for (int32_t local = 0; local < description->local_count; local++) {
        const kernel_local *each = &kernel_locals(description)[local];
        print_line(
            printer, depth, "store %s: %s[%d]",
            name_parameter(printer->scratch, description, description->parameter_count + local),
            wf_dtype_name((wf_dtype)each->type), each->length);
    }
}

static int print_tasks(const nest_printer *printer, int depth)
{
    const int32_t last = stage_last_loop(&printer->description->stages[0]);
    for (int32_t loop = 0; loop <= last; loop++) {
        const int64_t tile = tile_of(printer, loop);
        depth = print_loop(printer, depth, "parallel", loop, tile ? ".outer" : "",
                           divide_up(extent_of(printer, loop), tile ? tile : 1), "");
    }
    print_locals(printer, depth);
    print_children(printer, depth, 0, AT_TILE);
    print_children(printer, depth, 0, AT_TILE_TRANSPOSED);
    for (int32_t loop = 0; loop <= last; loop++) {
        if (loop == last)
            print_children(printer, depth, 0, AT_TILE_ROW);
        if (tile_of(printer, loop))
            depth = print_tile_loop(printer, depth, loop);
    }
    return depth;
}

/* Untiled loops are fused, and then split between blocks and their threads. */
static int print_threads(const nest_printer *printer, int depth, int64_t blocks)
{
    const kernel *description = printer->description;
    const kernel_stage *parallel = &description->stages[0];
    const char *fused = "", *tiles = "";
    for (int32_t loop = 0; loop < parallel->loop_count; loop++) {
        const char *name = name_loop(printer->scratch, loop);
        fused = arena_print(printer->scratch, "%s%s.", fused, name);
        if (tile_of(printer, loop))
            tiles = arena_print(printer->scratch, "%s, %s in tiles of %" PRId64, tiles, name,
                                tile_of(printer, loop));
    }
    print_line(printer, depth++, "gpu_block %sblock in [0, %" PRId64 ")%s:", fused, blocks, tiles);
    print_locals(printer, depth);
    print_children(printer, depth, 0, AT_TILE);
    const int32_t elements = description->device.block_size / description->threads.sharing;
    if (elements > 1)
        print_line(printer, depth++, "gpu_thread %sthread in [0, %d):", fused, elements);
    return print_lanes(printer, depth, parallel);
}

/* One line for each way in which an array is read or written, other than in order or lane by lane.
 */
static void print_accesses(const nest_printer *printer, int depth)
{
    const kernel *description = printer->description;
    definitions lines = {0};
    for (const kernel_value *each = description->values;
         each < description->values + description->value_count; each++) {
        if (each->kind != VALUE_LOAD && each->kind != VALUE_STORE)
            continue;
        const char *name = name_parameter(printer->scratch, description, (int32_t)each->detail);
        if (each->access.method == ACCESS_RUN && each->access.stride != 1 &&
            each->access.stride != 0)
            definitions_add(printer->scratch, &lines,
                            arena_print(printer->scratch, "shuffle %s, with a stride of %d", name,
                                        each->access.stride));
        if (each->kind == VALUE_LOAD && each->operands[1] != NO_VALUE)
            definitions_add(printer->scratch, &lines,
                            arena_print(printer->scratch, "prefetch %s, %" PRId64 " elements ahead",
                                        name, number_of(printer, each->operands[1])));
    }
    for (int32_t at = 0; at < lines.texts.count; at++)
        print_line(printer, depth, "%s", lines.texts.items[at]);
}

void emit_schedule_lines(arena *scratch, const kernel *description, const uint64_t *words,
                         int64_t tasks, int depth, text *out)
{
    const nest_printer printer = {scratch, description, words,
                                  dependence_analyse(scratch, description), out};
    print_accesses(&printer, depth);
    depth = target_is_gpu(&description->device) ? print_threads(&printer, depth, tasks)
                                                : print_tasks(&printer, depth);
    print_children(&printer, depth, 0, AT_ELEMENT);
    for (int32_t value = 0; value < description->value_count; value++)
        if (value_is_result(&description->values[value]) && description->values[value].stage == 0 &&
            !value_is_for_interior(&description->values[value]))
            print_result(&printer, depth, &description->values[value]);
}
