/* The parts of the CUDA driver and NVRTC that Weft calls, which are the same from 11.8 on.
 * A test defines WEFT_VENDOR_HEADERS to hold the lists against NVIDIA's own headers. */
#ifndef WEFT_JIT_CUDA_CUDA_API_H
#define WEFT_JIT_CUDA_CUDA_API_H

#include "support/library.h"

#define CUDA_CONSTANTS(X)                               \
    X(CUDA_SUCCESS, 0)                                  \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                      \
    X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)          \
    X(CU_STREAM_NON_BLOCKING, 1)                        \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                \
    X(CU_STREAM_CAPTURE_STATUS_NONE, 0)                 \
    X(CU_EVENT_DISABLE_TIMING, 2)                       \
    X(CU_EVENT_DEFAULT, 0)                              \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)     \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
    X(NVRTC_SUCCESS, 0)                                 \
    X(NVRTC_ERROR_OUT_OF_MEMORY, 1)

#ifndef WEFT_VENDOR_HEADERS
typedef unsigned CUresult, CUdevice_attribute, CUstreamCaptureMode, CUstreamCaptureStatus,
    nvrtcResult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUevent_st *CUevent;
typedef struct CUfunc_st *CUfunction;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUmod_st *CUmodule;
typedef struct CUstream_st *CUstream;
typedef struct nvrtc_program *nvrtcProgram;
enum { CUDA_CONSTANTS(LIBRARY_CONSTANT) };
#endif

#define CUDA_FUNCTIONS(X)                                                                          \
    X(CUresult, cuInit, (unsigned))                                                                \
    X(CUresult, cuDriverGetVersion, (int *))                                                       \
    X(CUresult, cuGetErrorName, (CUresult, const char **))                                         \
    X(CUresult, cuGetErrorString, (CUresult, const char **))                                       \
    X(CUresult, cuDeviceGetCount, (int *))                                                         \
    X(CUresult, cuDeviceGet, (CUdevice *, int))                                                    \
    X(CUresult, cuDeviceGetName, (char *, int, CUdevice))                                          \
    X(CUresult, cuDeviceTotalMem_v2, (size_t *, CUdevice))                                         \
    X(CUresult, cuDeviceGetAttribute, (int *, CUdevice_attribute, CUdevice))                       \
    X(CUresult, cuDevicePrimaryCtxRetain, (CUcontext *, CUdevice))                                 \
    X(CUresult, cuCtxPushCurrent_v2, (CUcontext))                                                  \
    X(CUresult, cuCtxPopCurrent_v2, (CUcontext *))                                                 \
    X(CUresult, cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode *))                        \
    X(CUresult, cuStreamCreate, (CUstream *, unsigned))                                            \
    X(CUresult, cuStreamDestroy_v2, (CUstream))                                                    \
    X(CUresult, cuStreamGetCtx, (CUstream, CUcontext *))                                           \
    X(CUresult, cuStreamIsCapturing, (CUstream, CUstreamCaptureStatus *))                          \
    X(CUresult, cuStreamWaitEvent, (CUstream, CUevent, unsigned))                                  \
    X(CUresult, cuStreamSynchronize, (CUstream))                                                   \
    X(CUresult, cuMemAlloc_v2, (CUdeviceptr *, size_t))                                            \
    X(CUresult, cuMemFree_v2, (CUdeviceptr))                                                       \
    X(CUresult, cuMemcpyHtoDAsync_v2, (CUdeviceptr, const void *, size_t, CUstream))               \
    X(CUresult, cuMemcpyDtoHAsync_v2, (void *, CUdeviceptr, size_t, CUstream))                     \
    X(CUresult, cuMemcpyDtoDAsync_v2, (CUdeviceptr, CUdeviceptr, size_t, CUstream))                \
    X(CUresult, cuModuleLoadData, (CUmodule *, const void *))                                      \
    X(CUresult, cuModuleUnload, (CUmodule))                                                        \
    X(CUresult, cuModuleGetFunction, (CUfunction *, CUmodule, const char *))                       \
    X(CUresult, cuLaunchKernel,                                                                    \
      (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream, \
       void **, void **))                                                                          \
    X(CUresult, cuStreamBeginCapture_v2, (CUstream, CUstreamCaptureMode))                          \
    X(CUresult, cuStreamEndCapture, (CUstream, CUgraph *))                                         \
    X(CUresult, cuGraphInstantiateWithFlags, (CUgraphExec *, CUgraph, unsigned long long))         \
    X(CUresult, cuGraphLaunch, (CUgraphExec, CUstream))                                            \
    X(CUresult, cuGraphDestroy, (CUgraph))                                                         \
    X(CUresult, cuGraphExecDestroy, (CUgraphExec))                                                 \
    X(CUresult, cuEventCreate, (CUevent *, unsigned))                                              \
    X(CUresult, cuEventDestroy_v2, (CUevent))                                                      \
    X(CUresult, cuEventRecord, (CUevent, CUstream))                                                \
    X(CUresult, cuEventSynchronize, (CUevent))                                                     \
    X(CUresult, cuEventElapsedTime, (float *, CUevent, CUevent))

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(const char *, nvrtcGetErrorString, (nvrtcResult))                                            \
    X(nvrtcResult, nvrtcVersion, (int *, int *))                                                   \
    X(nvrtcResult, nvrtcGetNumSupportedArchs, (int *))                                             \
    X(nvrtcResult, nvrtcGetSupportedArchs, (int *))                                                \
    X(nvrtcResult, nvrtcCreateProgram,                                                             \
      (nvrtcProgram *, const char *, const char *, int, const char *const *, const char *const *)) \
    X(nvrtcResult, nvrtcDestroyProgram, (nvrtcProgram *))                                          \
    X(nvrtcResult, nvrtcCompileProgram, (nvrtcProgram, int, const char *const *))                  \
    X(nvrtcResult, nvrtcGetProgramLogSize, (nvrtcProgram, size_t *))                               \
    X(nvrtcResult, nvrtcGetProgramLog, (nvrtcProgram, char *))                                     \
    X(nvrtcResult, nvrtcGetCUBINSize, (nvrtcProgram, size_t *))                                    \
    X(nvrtcResult, nvrtcGetCUBIN, (nvrtcProgram, char *))                                          \
    X(nvrtcResult, nvrtcGetPTXSize, (nvrtcProgram, size_t *))                                      \
    X(nvrtcResult, nvrtcGetPTX, (nvrtcProgram, char *))

#endif
