#include "jit/handlers.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction saved[NSIG];
static int savers;

void handlers_save(void)
{
    pthread_mutex_lock(&lock);
    for (int number = 1; savers == 0 && number < NSIG; number++)
        sigaction(number, NULL, &saved[number]);
    savers++;
    pthread_mutex_unlock(&lock);
}

static bool belongs_to_driver(const struct sigaction *action)
{
    void *address = NULL;
    Dl_info home;
    memcpy((void *)&address, (const void *)&action->sa_handler, sizeof address);
    return dladdr(address, &home) &&
           (strstr(home.dli_fname, "libLLVM") || strstr(home.dli_fname, "libpocl") ||
            strstr(home.dli_fname, "libnvrtc"));
}

/* What signal() leaves: the old handler, with SA_RESTART and its own signal blocked. */
static bool was_put_back_bare(int number, const struct sigaction *now)
{
    return now->sa_handler == saved[number].sa_handler && (now->sa_flags & SA_RESTART) &&
           sigismember(&now->sa_mask, number);
}

void handlers_restore(void)
{
    pthread_mutex_lock(&lock);
    savers--;
    for (int number = 1; savers == 0 && number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            (was_put_back_bare(number, &now) || belongs_to_driver(&now)))
            sigaction(number, &saved[number], NULL);
    }
    pthread_mutex_unlock(&lock);
}
