library_sources += files(
  'buffer.c',
  'device.c',
  'disk_cache.c',
  'dump.c',
  'host.c',
  'profile.c',
  'program.c',
  'registry.c',
  'cpu/backend.c',
  'cpu/compiler.c',
  'cpu/linker.c',
  'cpu/llvm_api.c',
  'cpu/machine.c',
  'cpu/workers.c',
  'cuda/backend.c',
  'cuda/nvrtc.c',
  'opencl/backend.c',
  'opencl/platform.c',
)
library_sources += vcs_tag(
  command: ['sh', meson.current_source_dir() / 'build_id.sh'],
  input: 'build_id.c.in',
  output: 'build_id.c',
)
library_sources += files('product.c')
