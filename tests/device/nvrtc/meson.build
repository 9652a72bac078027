# It has a folder of its own, so that a suite which wants the real NVRTC cannot find it.
nvrtc_builtins = shared_library('nvrtc-builtins', 'builtins.c', soversion: '12.0')
nvrtc_standin = shared_library(
  'nvrtc',
  'standin.c',
  include_directories: internal_includes,
  link_with: cuda_standin,
  soversion: 12,
)
