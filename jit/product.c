#include "jit/product.h"

wf_status product_check(device *owner, wf_dtype dtype)
{
    return error_set(WF_ERROR_UNAVAILABLE, "%s has no library for products of %s",
                     device_name(owner), wf_dtype_name(dtype));
}

wf_status product_launch(device *owner, const matrix_product *shape, void *left, void *right,
                         void *result)
{
    (void)left, (void)right, (void)result;
    return product_check(owner, shape->dtype);
}
