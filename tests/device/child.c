#include "tests/device/child.h"

#include "tests/support/process.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int child_main(const char *name, const scenario *scenarios, size_t count)
{
    /* Outside a test, cmocka says what failed only on its way to aborting. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(scenarios[i].name, name) == 0) {
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}

pid_t child_start(const char *name, const char *setting)
{
    char *program = realpath("/proc/self/exe", NULL);
    char *const arguments[] = {
        "env", (char *)(setting ? setting : "--"), (char *)process_wrapper(), program, (char *)name,
        NULL};
    pid_t child = 0;
    const int failure = posix_spawnp(&child, "env", NULL, NULL, arguments, environ);
    free(program);
    assert_int_equal(failure, 0);
    return child;
}

void child_assert_success(pid_t child)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}
