#include "tests/support/process.h"

#include "tests/support/harness.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

char process_output[PROCESS_TEXT_ROOM], process_errors[PROCESS_TEXT_ROOM];

void process_read_text(const char *path, char text[PROCESS_TEXT_ROOM])
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, PROCESS_TEXT_ROOM - 1, file)] = '\0';
    fclose(file);
}

int process_run(const char **words)
{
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
    assert_int_equal(
        posix_spawn(&child, words[0] ? words[0] : "weft", &actions, NULL, (char **)words, environ),
        0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(child, &status, 0), child);
    process_read_text(out_path, process_output);
    process_read_text(errors_path, process_errors);
    if (!WIFEXITED(status))
        fail_msg("%s died of signal %d: %s", words[0], WTERMSIG(status), process_errors);
    return WEXITSTATUS(status);
}
