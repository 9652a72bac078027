/* Loads and stores in LLVM IR. None touches a byte outside its live lanes. */
#include "codegen/llvm/printer.h"
#include "codegen/names.h"

static const char *live_mask(llvm_printer *printer, const ir_instruction *access)
{
    const int lanes = access->lanes;
    const char *numbers = llvm_sequence(printer, TYPE_INDEX, lanes, 0, 1);
    const char *type = llvm_type(printer, TYPE_INDEX, lanes);
    if (access->operands[1] == NO_VALUE)
        return llvm_sequence(printer, WF_BOOL, lanes, 1, 0);
    return llvm_spare(printer, "icmp slt %s %s, %s", type, numbers,
                      llvm_operand(printer, access->operands[1], lanes));
}

/* llvm.masked.load, store, gather or scatter. */
static const char *masked(llvm_printer *printer, const ir_instruction *access, const char *pointer,
                          bool scattered)
{
    arena *scratch = printer->scratch;
    const int lanes = access->lanes;
    const bool loads = access->opcode == IR_LOAD;
    const char *type = llvm_type(printer, access->type, lanes);
    const char *pointer_type = scattered ? arena_print(scratch, "<%d x ptr>", lanes) : "ptr";
    const char *name =
        arena_print(scratch, "@llvm.masked.%s.%s.%s",
                    scattered ? (loads ? "gather" : "scatter") : (loads ? "load" : "store"),
                    llvm_suffix(printer, access->type, lanes),
                    scattered ? arena_print(scratch, "v%dp0", lanes) : "p0");
    const char *mask = live_mask(printer, access);
    if (!loads) {
        definitions_add(scratch, printer->declarations,
                        arena_print(scratch, "declare void %s(%s, %s, i32, <%d x i1>)", name, type,
                                    pointer_type, lanes));
        return arena_print(scratch, "call void %s(%s, %s %s, i32 1, <%d x i1> %s)", name,
                           llvm_typed(printer, access->operands[2], lanes), pointer_type, pointer,
                           lanes, mask);
    }
    definitions_add(scratch, printer->declarations,
                    arena_print(scratch, "declare %s %s(%s, i32, <%d x i1>, %s)", type, name,
                                pointer_type, lanes, type));
    /* Ones keep the idle lanes off the maths functions' slow paths. */
    return arena_print(scratch, "call %s %s(%s %s, i32 1, <%d x i1> %s, %s %s)", type, name,
                       pointer_type, pointer, lanes, mask, type,
                       scattered ? "poison" : llvm_sequence(printer, access->type, lanes, 1, 0));
}

/* Most CPUs have no masks for narrow elements, and would get a branch for each lane. */
static const char *through_stack(llvm_printer *printer, const ir_instruction *access,
                                 const char *pointer)
{
    static const char copy[] = "@llvm.memcpy.p0.p0.i64";
    arena *scratch = printer->scratch;
    const char *type = llvm_type(printer, access->type, access->lanes);
    definitions_add(scratch, printer->declarations,
                    arena_print(scratch, "declare void %s(ptr, ptr, i64, i1)", copy));
    const char *live = llvm_operand(printer, access->operands[1], 1);
    if (printer->function->description->index_bits == 32)
        live = llvm_spare(printer, "sext i32 %s to i64", live);
    const char *bytes = llvm_spare(printer, "mul i64 %s, %d", live, dtype_bytes(access->type));
    const char *staged = access->opcode == IR_LOAD
                             ? "zeroinitializer"
                             : llvm_operand(printer, access->operands[2], access->lanes);
    text_print(printer->out, "  store %s %s, ptr %%staging, align 1\n", type, staged);
    if (access->opcode == IR_STORE)
        return arena_print(scratch, "call void %s(ptr %s, ptr %%staging, i64 %s, i1 false)", copy,
                           pointer, bytes);
    text_print(printer->out, "  call void %s(ptr %%staging, ptr %s, i64 %s, i1 false)\n", copy,
               pointer, bytes);
    return arena_print(scratch, "load %s, ptr %%staging, align 1", type);
}

/* A lane that is skipped stores to the stack, which needs no branch. */
static const char *divert_skipped(llvm_printer *printer, const ir_instruction *access,
                                  const char *pointers)
{
    const int lanes = access->lanes;
    const char *skips = llvm_spare(printer, "icmp slt %s, zeroinitializer",
                                   llvm_typed(printer, access->operands[0], lanes));
    const char *spare =
        llvm_spare(printer, "getelementptr i8, ptr %%staging, <%d x i32> zeroinitializer", lanes);
    return llvm_spare(printer, "select <%d x i1> %s, <%d x ptr> %s, <%d x ptr> %s", lanes, skips,
                      lanes, spare, lanes, pointers);
}

const char *llvm_access(llvm_printer *printer, const ir_instruction *access)
{
    arena *scratch = printer->scratch;
    const int address_lanes = ir_at(printer->function, access->operands[0])->lanes;
    const char *pointer =
        llvm_spare(printer, "getelementptr %s, ptr %%%s, %s", llvm_type(printer, access->type, 1),
                   name_parameter(scratch, printer->function->description, (int32_t)access->detail),
                   llvm_typed(printer, access->operands[0], address_lanes));
    if (access->opcode == IR_PREFETCH) {
        definitions_add(scratch, printer->declarations,
                        "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)");
        /* To be read, into the nearest cache, as data. */
        return arena_print(scratch, "call void @llvm.prefetch.p0(ptr %s, i32 0, i32 3, i32 1)",
                           pointer);
    }
    if (access->hints & ACCESS_SKIPS)
        pointer = divert_skipped(printer, access, pointer);
    if (address_lanes > 1)
        return masked(printer, access, pointer, true);
    if (access->operands[1] != NO_VALUE && access->lanes > 1)
        return dtype_bytes(access->type) < 4 ? through_stack(printer, access, pointer)
                                             : masked(printer, access, pointer, false);
    if (access->opcode == IR_LOAD)
        return arena_print(scratch, "load %s, ptr %s, align 1",
                           llvm_type(printer, access->type, access->lanes), pointer);
    const int bytes = access->lanes * dtype_bytes(access->type);
    const int boundary = !(access->hints & ACCESS_ON_LINE) ? NARROWEST_STREAMED_BYTES
                         : bytes < CACHE_LINE              ? bytes
                                                           : CACHE_LINE;
    const bool streamed = access->hints & ACCESS_STREAMED;
    /* Otherwise LLVM turns an accumulator's minimum into a masked store, which is slow on AMD. */
    const kernel *description = printer->function->description;
    const bool is_local =
        kernel_is_local(description, access->detail) && !kernel_is_tiled(description);
    return arena_print(scratch, "store %s%s, ptr %s, %s", is_local ? "volatile " : "",
                       llvm_typed(printer, access->operands[2], access->lanes), pointer,
                       streamed ? arena_print(scratch, "align %d, !nontemporal !{i32 1}", boundary)
                                : "align 1");
}
