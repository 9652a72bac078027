/* The data of an evaluated global node is a proxy: a buffer of no bytes that holds this rank's
 * local node. So traces and segments keep, pass on and free it as they do any other data. */
#ifndef WEFT_SRC_SPLIT_PROXY_H
#define WEFT_SRC_SPLIT_PROXY_H

#include "src/split/communicator.h"

/* For a local array, which may be lazy or an error. It cannot fail, since every rank must go on
 * alike: a failure is kept in the proxy, and deferred. */
buffer *proxy_create(communicator *ranks, wf_array local);

/* NULL if the proxy holds a failure. */
node *proxy_node(const buffer *proxy);

/* A temporary for the local node, or the failure. */
wf_array proxy_array(const buffer *proxy);

#endif
