#include "src/graph/dot.h"

#include "src/graph/block.h"
#include "src/graph/call_node.h"
#include "src/graph/shape.h"

static const char *label_of(const record *described, const node *array,
                            char digits[SCALAR_TEXT_BYTES])
{
    static const char *const kinds[] = {
        [NODE_BUFFER] = "data",     [NODE_INDEX] = "positions", [NODE_VIEW] = "view",
        [NODE_RESHAPE] = "reshape", [NODE_STRIDED] = "strides", [NODE_UPDATE] = "update",
        [NODE_GATHER] = "take",     [NODE_SCATTER] = "scatter", [NODE_SCAN] = "scan",
        [NODE_BUNDLE] = "operands", [NODE_RESULT] = "result"};
    if (described->kind == NODE_BUNDLE && array->block)
        return block_name(array->block->kind);
    if (described->kind == NODE_MAP)
        return operation_table[described->operation].name;
    if (described->kind == NODE_CALL)
        return call_attributes_of(array).descriptor->name;
    if (described->kind == NODE_REDUCE)
        return reduction_name(described->operation);
    if (described->kind != NODE_SCALAR && described->kind != NODE_CONSTANT)
        return kinds[described->kind];
    scalar_format(array->dtype, scalar_decode(array->dtype, (uint64_t)node_attributes(array)[0]),
                  digits);
    return digits;
}

void dot_print(const trace *captured, text *out)
{
    text_append(out, "digraph weft {\n    node [shape=box];\n");
    for (size_t at = 0; at < captured->items.count; at++) {
        const record described = trace_record(captured, at, NULL);
        const node *array = captured->items.items[at].array;
        char digits[SCALAR_TEXT_BYTES];
        text_print(out, "    n%zu [label=\"%s\\n%s %s\"%s%s];\n", at,
                   label_of(&described, array, digits), wf_dtype_name(array->dtype),
                   SHAPE_TEXT(array->rank, array->extents),
                   described.kind == NODE_BUFFER ? ", style=filled" : "",
                   described.flags & RECORD_ROOT ? ", peripheries=2" : "");
        for (int which = 0; which < described.operand_count; which++)
            text_print(out, "    n%d -> n%zu;\n", described.operands[which], at);
    }
    text_append(out, "}\n");
}
