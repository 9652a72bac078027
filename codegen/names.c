#include "codegen/names.h"

const char *name_parameter(arena *scratch, const kernel *description, int32_t position)
{
    static const char *const stems[] = {
        [PARAMETER_INPUT] = "in",      [PARAMETER_OUTPUT] = "out",    [PARAMETER_SCALAR] = "scalar",
        [PARAMETER_EXTENT] = "extent", [PARAMETER_STRIDE] = "stride", [PARAMETER_OFFSET] = "offset",
        [PARAMETER_TILE] = "tile",     [PARAMETER_AHEAD] = "ahead"};
    if (position >= description->parameter_count)
        return arena_print(scratch, "local%d", position - description->parameter_count);
    const kernel_parameter *parameters = kernel_parameters(description);
    int earlier = 0;
    for (int32_t other = 0; other < position; other++)
        earlier += parameters[other].kind == parameters[position].kind;
    return arena_print(scratch, "%s%d", stems[parameters[position].kind], earlier);
}

const char *name_loop(arena *scratch, int32_t loop)
{
    static const char letters[] = "ijkmnpqr";
    if (loop < (int32_t)sizeof letters - 1)
        return arena_print(scratch, "%c", letters[loop]);
    return arena_print(scratch, "i%d", loop);
}
