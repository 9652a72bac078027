#include "tests/support/process.h"

#include "tests/support/harness.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 64 };

char process_output[PROCESS_TEXT_ROOM], process_errors[PROCESS_TEXT_ROOM];

void process_read_text(const char *path, char text[PROCESS_TEXT_ROOM])
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, PROCESS_TEXT_ROOM - 1, file)] = '\0';
    fclose(file);
}

const char *process_wrapper(void)
{
    const char *emulator = getenv("MESON_EXE_WRAPPER");
    return emulator ? emulator : "env";
}

int process_run(const char **words)
{
    const char *wrapped[MOST_WORDS] = {words[0] && !strchr(words[0], '/') ? "env"
                                                                          : process_wrapper()};
    for (size_t at = 0; words[at]; at++) {
        assert_true(at + 2 < MOST_WORDS);
        wrapped[at + 1] = words[at];
    }
    const char *out_path = harness_scratch_path("out"),
               *errors_path = harness_scratch_path("errors");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out_path,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors_path,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, wrapped[0], &actions, NULL, (char **)wrapped, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(child, &status, 0), child);
    process_read_text(out_path, process_output);
    process_read_text(errors_path, process_errors);
    if (!WIFEXITED(status))
        fail_msg("%s died of signal %d: %s", words[0], WTERMSIG(status), process_errors);
    return WEXITSTATUS(status);
}
