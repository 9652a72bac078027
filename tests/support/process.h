/* Runs a program as a user would, and keeps what it prints. */
#ifndef WEFT_TESTS_SUPPORT_PROCESS_H
#define WEFT_TESTS_SUPPORT_PROCESS_H

enum { PROCESS_TEXT_ROOM = 1 << 16 };

extern char process_output[PROCESS_TEXT_ROOM], process_errors[PROCESS_TEXT_ROOM];

/* What starts a program of this build: the emulator that Meson names, or else env. */
const char *process_wrapper(void);

/* `words` is the program's path, its arguments and NULL. Gives the exit status. A bare name is one
 * of the system's programs. */
int process_run(const char **words);

void process_read_text(const char *path, char text[PROCESS_TEXT_ROOM]);

#endif
