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
subdir('nvrtc')
cuda_incomplete = shared_library(
  'cuda_incomplete',
  ['cuda_standin.c', 'nvrtc/standin.c'],
  include_directories: internal_includes,
  c_args: ['-DcuLaunchKernel=absent_launch', '-DnvrtcGetCUBIN=absent_cubin'],
)
blas_openmp = shared_library(
  'blas_openmp',
  'blas_openmp.c',
  include_directories: internal_includes,
  dependencies: dependency('openmp', required: false),
)

# With short vectors and no optimiser, lavapipe compiles several times as fast.
vulkan_environment = {'LP_NATIVE_VECTOR_WIDTH': '128', 'GALLIVM_PERF': 'nopt'}

# Where libshaderc does not link, as on Debian 12, glslang's archives stand in for it.
shaderc_standin = []
has_shaderc = compiler.links(
  'void *shaderc_compiler_initialize(void); int main(void) { return !shaderc_compiler_initialize(); }',
  args: '-lshaderc',
  name: 'libshaderc',
)
glslang = [
  dependency('spirv', required: false),
  compiler.find_library('glslang-default-resource-limits', required: false),
]
if not has_shaderc and glslang[0].found() and glslang[1].found()
  shaderc_standin = shared_module(
    'shaderc_standin',
    'shaderc_standin.c',
    include_directories: internal_includes,
    dependencies: glslang,
    link_args: '-lstdc++',
  )
  vulkan_environment += {'WEFT_SHADERC_LIBRARY': shaderc_standin.full_path()}
endif
validated = find_program('validated.sh')

standin_close = files('cuda_standin_close.c')
child = files('child.c')

suites += {
  'backends': {'sources': child},
  'cuda_driver': {
    'sources': standin_close,
    'dependencies': declare_dependency(link_with: cuda_standin),
  },
  'cuda_faults': {
    'sources': [child, standin_close],
    'programs': nvrtc_builtins,
    # Loaded at the start, though nothing calls them by name.
    'dependencies': declare_dependency(
      link_args: [
        '-Wl,--push-state,--no-as-needed',
        nvrtc_standin.full_path(),
        cuda_incomplete.full_path(),
        '-Wl,--pop-state',
      ],
      link_with: [cuda_standin, nvrtc_standin, cuda_incomplete],
    ),
  },
  'cuda_streams': {'devices': ['cuda']},
  'declarations': {'dependencies': declare_dependency(compile_args: vendor_folders)},
  'device': {'devices': every_device, 'sources': child},
  'disk_cache': {'devices': compiled_devices, 'sources': child},
  'embedding': {'devices': every_device, 'sources': child},
  'fastest': {'sources': child},
  'interop': {'devices': every_device},
  'llvm_math': {'devices': ['cpu'], 'sources': files('../accuracy/samples.c')},
  'oclgrind': {'sources': [child, files('../support/random_graph.c')]},
  'opencl_memory': {'devices': ['opencl']},
  'product_libraries': {
    'devices': compiled_devices,
    'sources': child,
    'programs': blas_openmp,
    'dependencies': declare_dependency(
      compile_args: '-DOPENMP_BLAS="@0@"'.format(blas_openmp.full_path()),
    ),
  },
  'vulkan': {'devices': ['vulkan'], 'sources': child},
  'workers': {},
}

test('footprint', find_program('footprint.sh'), args: libweft, suite: 'host')
