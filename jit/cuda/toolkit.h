/* Which CUDA toolkit's libraries to load, where several major versions may be installed. */
#ifndef WEFT_JIT_CUDA_TOOLKIT_H
#define WEFT_JIT_CUDA_TOOLKIT_H

typedef struct cuda_platform {
    int driver_version; /* 12040 for CUDA 12.4 */
    int capability;     /* the device's: 90 for 9.0 */
} cuda_platform;

enum { TOOLKIT_PLACES = 3 };

#define TOOLKIT_PATHS(major, file) \
    file, "/usr/local/cuda/lib64/" file, "/usr/local/cuda-" #major "/lib64/" file

/* A library's files, given its name in each toolkit. */
#define TOOLKIT_FILES(in_13, in_12, in_11) \
    TOOLKIT_PATHS(13, in_13), TOOLKIT_PATHS(12, in_12), TOOLKIT_PATHS(11, in_11), NULL

/* The newest major version that can serve. One that is newer than the driver loads but cannot run,
 * and each has dropped the oldest devices of the one before. */
static inline int toolkit_newest(cuda_platform platform)
{
    if (platform.driver_version < 12000 || platform.capability < 50)
        return 11;
    return platform.driver_version < 13000 || platform.capability < 75 ? 12 : 13;
}

/* Those of TOOLKIT_FILES that can serve. */
static inline const char *const *toolkit_suitable(const char *const *files, cuda_platform platform)
{
    return files + TOOLKIT_PLACES * (13 - toolkit_newest(platform));
}

#endif
