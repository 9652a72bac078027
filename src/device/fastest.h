/* Choosing a device by timing them all. */
#ifndef WEFT_SRC_DEVICE_FASTEST_H
#define WEFT_SRC_DEVICE_FASTEST_H

#include "support/error.h"

/* Replaces the name "fastest" with that device's own, and leaves any other, or NULL, as it is. */
wf_status fastest_resolve(const char **name);

#endif
