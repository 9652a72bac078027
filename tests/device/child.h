/* Scenarios that need a process of their own: a suite runs itself again with a scenario's name.
 * A failed assertion there ends that process with a failure. */
#ifndef WEFT_TESTS_DEVICE_CHILD_H
#define WEFT_TESTS_DEVICE_CHILD_H

#include "tests/support/harness.h"

#include <sys/types.h>

typedef struct scenario {
    const char *name;
    void (*run)(void);
} scenario;

#define SCENARIO(function)  \
    {                       \
#function, function \
    }

/* For main: runs the named scenario, and gives the exit status. */
int child_main(const char *name, const scenario *scenarios, size_t count);

/* `setting` is "NAME=value" for the child's environment, or NULL. */
pid_t child_start(const char *name, const char *setting);
void child_assert_success(pid_t child);

#define assert_scenario(function, setting) child_assert_success(child_start(#function, setting))

#endif
