#include "src/plan/sequence.h"
wf_status plan_create_sequence(const trace *captured, const sequence_request *loop,
                               const target *device_traits, plan **created)
{
    (void)captured;
    (void)loop;
    (void)device_traits;
    *created = NULL;
    return WF_OK;
}
