#ifndef WEFT_TOOLS_COMMANDS_H
#define WEFT_TOOLS_COMMANDS_H

#include "session.h"

/* These take a prepared session. */
outcome command_run(session *current);
outcome command_show(session *current);
outcome command_bench(session *current);

/* argv[0] is the command's name. */
outcome command_devices(int argc, char **argv);
outcome command_cache(int argc, char **argv);

/* The two halves of command_run after the results are built: computing them, and saving or
 * printing them. */
outcome run_evaluate(session *current);
outcome run_deliver(const session *current, wf_status (*save)(wf_array, const char *),
                    outcome (*print)(wf_array));

/* The rest of command_show after the results are built. */
outcome show_results(const session *current);

#endif
