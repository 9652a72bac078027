/* bare_host MEGABYTES
 *
 * The bandwidth of memcpy on every CPU. Prints a line of JSON. */
#include "host_copy.h"
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_MEGABYTES = 1 << 14 };

int main(int argc, char **argv)
{
    require_that(argc == 2, "usage: bare_host MEGABYTES");
    printf("{\"part\": \"floor\", \"case\": \"copy\", \"bytes_per_second\": %g}\n",
           host_copy_bandwidth((size_t)require_count(argv[1], MOST_MEGABYTES) << 20));
    return EXIT_SUCCESS;
}
