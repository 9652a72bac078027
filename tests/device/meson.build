# The suites of the device layer.

vendor_folders = ['-idirafter/usr/local/cuda/include']
llvm_config = find_program(
  'llvm-config-19',
  'llvm-config-18',
  'llvm-config-17',
  'llvm-config-16',
  'llvm-config-15',
  'llvm-config',
  version: '>=15',
  required: false,
)
if llvm_config.found()
  vendor_folders += '-idirafter' + run_command(llvm_config, '--includedir', check: true).stdout().strip()
endif

cuda_standin = shared_library(
  'cuda_standin',
  'cuda_standin.c',
  include_directories: internal_includes,
)
child = files('child.c')

suites += {
  'backends': {'sources': child},
  'cuda_driver': {'dependencies': declare_dependency(link_with: cuda_standin)},
  'declarations': {'dependencies': declare_dependency(compile_args: vendor_folders)},
  'device': {'devices': every_device, 'sources': child},
  'disk_cache': {'devices': compiled_devices, 'sources': child},
  'interop': {'devices': every_device},
  'llvm_math': {'devices': ['cpu']},
  'workers': {},
}

test('footprint', find_program('footprint.sh'), args: libweft.get_shared_lib(), suite: 'host')
