#include "jit/vulkan/compiler.h"

#include "jit/vulkan/shaderc_api.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRAM "glslangValidator"

static struct {
    SHADERC_FUNCTIONS(LIBRARY_POINTER)
} shaderc;

static void *library;
static shaderc_compiler_t compiler; /* any number of threads may use it */
static shaderc_compile_options_t options;
static char program[PATH_MAX]; /* if there is no library */

static wf_status start_library(void)
{
    if (!compiler)
        compiler = shaderc.shaderc_compiler_initialize();
    if (!options)
        options = shaderc.shaderc_compile_options_initialize();
    if (!compiler || !options)
        return error_out_of_memory();
    shaderc.shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                                   shaderc_env_version_vulkan_1_2);
    return WF_OK;
}

/* A relative folder would name another program once the process has changed its own. */
static bool find_program(void)
{
    for (const char *folder = environment_get("PATH"); folder && *folder;) {
        const size_t length = strcspn(folder, ":");
        if (*folder == '/' &&
            snprintf(program, sizeof program, "%.*s/" PROGRAM, (int)length, folder) < PATH_MAX &&
            access(program, X_OK) == 0)
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

wf_status shader_compiler_find(void)
{
    static const char *const files[] = {"libshaderc_shared.so.1", "libshaderc.so.1",
                                        "libshaderc_shared.so", NULL};
    static const char *const symbols[] = {SHADERC_FUNCTIONS(LIBRARY_NAME) NULL};
    const library_request request = {.title = "a shader compiler",
                                     .advice = "install libshaderc or " PROGRAM
                                               " (on Debian or Ubuntu, glslang-tools)",
                                     .variable = "WEFT_SHADERC_LIBRARY",
                                     .files = files,
                                     .symbols = symbols};
    if (library_load(&request, &shaderc, &library) == WF_OK)
        return start_library();
    return find_program() ? WF_OK : WF_ERROR_UNAVAILABLE;
}

void shader_compiler_identify(text *out)
{
    struct stat file;
    if (library)
        library_identify(library, out);
    else if (stat(program, &file) == 0)
        text_print(out, "%s %lld %lld\n", program, (long long)file.st_size,
                   (long long)file.st_mtime);
}

static wf_status report(const char *log)
{
    return error_set(WF_ERROR_COMPILE, "the shader compiler could not compile a kernel:\n%s", log);
}

static wf_status call_library(const char *source, text *module)
{
    shaderc_compilation_result_t result = shaderc.shaderc_compile_into_spv(
        compiler, source, strlen(source), shaderc_compute_shader, "kernel", "main", options);
    if (!result)
        return error_out_of_memory();
    const size_t length = shaderc.shaderc_result_get_length(result);
    if (length > 0)
        text_append_bytes(module, shaderc.shaderc_result_get_bytes(result), length);
    const wf_status status =
        length > 0 ? WF_OK : report(shaderc.shaderc_result_get_error_message(result));
    shaderc.shaderc_result_release(result);
    return status;
}

/* The program's first three descriptors, each a file in memory. */
enum { SOURCE_FILE, LOG_FILE, MODULE_FILE, FILE_COUNT };

static int create_file(void)
{
    const int file = memfd_create("weft", MFD_CLOEXEC);
    if (file < 0 || file >= FILE_COUNT)
        return file;
    /* The process has closed a standard stream, whose number the child needs for another file. */
    const int moved = fcntl(file, F_DUPFD_CLOEXEC, FILE_COUNT);
    close(file);
    return moved;
}

static void read_file(int file, text *out)
{
    char piece[4096];
    ssize_t length;
    for (off_t at = 0; (length = pread(file, piece, sizeof piece, at)) > 0; at += length)
        text_append_bytes(out, piece, (size_t)length);
}

/* Gives an error number. A process that ignores or reaps its children leaves no status to read,
 * so only a status that is read can tell of a crash. */
static int spawn(const int *files, bool *has_failed)
{
    char *const arguments[] = {program, "--stdin",         "-S",
                               "comp",  "--target-env",    "vulkan1.2",
                               "-o",    "/proc/self/fd/2", NULL};
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int at = 0; at < FILE_COUNT && !failure; at++)
        failure = posix_spawn_file_actions_adddup2(&actions, files[at], at);
    pid_t child = 0;
    if (!failure)
        failure = posix_spawn(&child, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    int outcome = 0;
    while (!failure && waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        ;
    *has_failed = outcome != 0;
    return failure;
}

static wf_status run_program(const int *files, const char *source, text *module)
{
    bool has_failed = false;
    const int failure = pwrite(files[SOURCE_FILE], source, strlen(source), 0) < 0
                            ? errno
                            : spawn(files, &has_failed);
    if (failure)
        return error_set(WF_ERROR_COMPILE, "cannot run %s: %s", program, strerror(failure));
    read_file(files[MODULE_FILE], module);
    if (!has_failed && (module->length > 0 || module->failed))
        return WF_OK;
    text log = {0};
    read_file(files[LOG_FILE], &log);
    const wf_status status = report(text_view(&log));
    text_free(&log);
    return status;
}

static wf_status call_program(const char *source, text *module)
{
    int files[FILE_COUNT], count = 0;
    while (count < FILE_COUNT && (files[count] = create_file()) >= 0)
        count++;
    const wf_status status =
        count == FILE_COUNT
            ? run_program(files, source, module)
            : error_set(WF_ERROR_MEMORY, "cannot make a file for " PROGRAM ": %s", strerror(errno));
    while (count > 0)
        close(files[--count]);
    return status;
}

wf_status shader_compiler_run(const char *source, text *module)
{
    TRY((library ? call_library : call_program)(source, module));
    return module->failed ? error_out_of_memory() : WF_OK;
}
