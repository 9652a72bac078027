cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

every_device = ['interp', 'cpu', 'opencl', 'cuda', 'vulkan']
compiled_devices = ['cpu', 'opencl', 'cuda', 'vulkan']

# PoCL takes minutes to compile these suites' kernels, so a bare ./dev test leaves them to CI.
slow_on_opencl = [
  'accuracy',
  'complex',
  'embedding',
  'examples',
  'fast_math',
  'fft',
  'function',
  'generators',
  'gradient',
  'gradient_accuracy',
  'gradient_tails',
  'indexing',
  'linalg',
  'long_graphs',
  'loops',
  'oracle',
  'order',
  'pitfalls',
  'portable',
  'product',
  'product_libraries',
  'random',
  'random_graphs',
  'schedules',
  'random_schedules',
  'workloads',
]

# lavapipe is as slow, and a bare ./dev test runs only these suites on it.
quick_on_vulkan = ['device', 'interop', 'vulkan']

# The calls that support/faults.c takes over.
wrapping = []
foreach name : [
  'aligned_alloc',
  'buffer_create',
  'calloc',
  'compiled_kernel_acquire',
  'compiled_kernel_launch',
  'compiler_run',
  'device_run_library',
  'free',
  'linker_load',
  'malloc',
  'mmap64',
  'pthread_create',
  'realloc',
  'realpath',
  'strdup',
  'strndup',
]
  wrapping += '-Wl,--wrap=' + name
endforeach

toy_call = files('support/toy_call.c')
workload_checks = workloads_source + files('support/workload_checks.c')

# The suite NAME is tests/test_NAME.c. Its keys:
#   devices       it runs once on each; without the key it runs once, on the interpreter
#   main          its file, if it is not that one
#   sources       more C files
#   dependencies  more libraries
#   is_slow       a bare ./dev test leaves it to CI
#   programs      the executables that it runs, and the libraries that it loads
suites = {
  'calls': {'devices': every_device, 'sources': toy_call},
  'cuda_source': {'sources': files('support/random_graph.c')},
  'fast_math': {'devices': compiled_devices, 'sources': workload_checks},
  'faults': {
    'devices': every_device,
    'sources': files('support/faults.c') + toy_call,
    'dependencies': declare_dependency(link_args: wrapping),
  },
  'complex': {'devices': every_device, 'sources': files('support/complex_checks.c')},
  'fft': {'devices': every_device, 'sources': files('support/complex_checks.c', 'device/child.c')},
  'formula': {},
  'function': {'devices': every_device},
  'generators': {'devices': every_device},
  'gradient': {'devices': every_device},
  'gradient_tails': {'devices': every_device, 'sources': files('accuracy/samples.c')},
  'guard_pages': {'devices': ['cpu']},
  'indexing': {'devices': every_device},
  'messages': {},
  'npy': {'devices': every_device},
  'lifetime': {'devices': every_device},
  'limits': {},
  'linalg': {'devices': every_device, 'sources': files('device/child.c')},
  'long_graphs': {'devices': every_device},
  'long_runs': {'devices': ['cpu']},
  'loops': {'devices': every_device},
  'oracle': {'devices': every_device},
  'order': {'devices': every_device},
  'pitfalls': {'devices': every_device},
  'planner': {},
  'portable': {'devices': every_device, 'sources': files('accuracy/samples.c')},
  'resources': {
    'devices': compiled_devices,
    'dependencies': declare_dependency(link_args: '-Wl,--wrap=compiled_kernel_acquire'),
  },
  'shortcut': {},
  'schedules': {'devices': compiled_devices},
  'product': {'devices': every_device, 'sources': files('device/child.c')},
  'random': {'devices': every_device},
  'random_graphs': {
    'devices': compiled_devices,
    'is_slow': true,
    'sources': files('support/random_graph.c'),
  },
  'random_schedules': {
    'devices': compiled_devices,
    'sources': files('support/random_graph.c', 'support/random_schedule.c'),
    'dependencies': declare_dependency(link_args: '-Wl,--wrap=scheduler_for'),
  },
  'threads': {'devices': ['interp', 'cpu']},
  'workloads': {'devices': every_device, 'sources': workload_checks},
}
subdir('device')
subdir('export')
subdir('fuzz')

if add_languages('cpp', native: false, required: get_option('tests'))
  suites += {'cpp': {'devices': ['cpu'], 'main': files('languages/test_cpp.cpp')}}
endif

mpfr = dependency('mpfr', required: get_option('tests'))
if mpfr.found()
  suites += {
    'accuracy': {
      'devices': every_device,
      'sources': files('accuracy/references.c', 'accuracy/samples.c'),
      'dependencies': [mpfr, dependency('gmp')],
    },
    'gradient_accuracy': {
      'devices': every_device,
      'sources': files('accuracy/derivatives.c', 'accuracy/samples.c'),
      'dependencies': [mpfr, dependency('gmp')],
    },
  }
endif

command_path = ''
if libzip.found()
  suites += {'command': {'devices': ['interp', 'cpu'], 'programs': weft_command}}
  command_path = weft_command.full_path()
endif
if get_option('examples')
  suites += {'examples': {'devices': every_device, 'programs': example_programs}}
endif

# The static library, so that a suite may include internal headers.
harness = declare_dependency(
  link_with: [
    static_library(
      'harness',
      files('support/assertions.c', 'support/harness.c', 'support/process.c'),
      include_directories: internal_includes,
      dependencies: cmocka,
    ),
    internals,
  ],
  include_directories: internal_includes,
  dependencies: [cmocka, runtime, xxhash],
)

foreach name, suite : suites
  program = executable(
    'test_' + name,
    [suite.get('main', 'test_' + name + '.c'), suite.get('sources', [])],
    dependencies: [harness, suite.get('dependencies', [])],
  )
  foreach device : suite.get('devices', ['interp'])
    is_slow = (device == 'opencl' and name in slow_on_opencl) or (device == 'vulkan' and name not in quick_on_vulkan) or suite.get('is_slow', false)
    test(
      'devices' in suite ? name + '-' + device : name,
      device == 'vulkan' ? validated : program,
      args: device == 'vulkan' ? [program] : [],
      suite: ['devices' in suite ? device : 'host'] + (is_slow ? ['slow'] : []),
      env: {
        'WEFT_DEVICE': device,
        'WEFT_COMMAND': command_path,
        'WEFT_EXAMPLES': meson.project_build_root() / 'examples',
        # PoCL has a cache of its own, and compiles a second time when it is asked for a binary.
        'WEFT_CACHE_DIR': device == 'opencl' ? 'off' : meson.current_build_dir() / 'kernel-cache',
      } + (device == 'vulkan' ? vulkan_environment : {}),
      depends: [suite.get('programs', []), device == 'vulkan' ? shaderc_standin : []],
      workdir: meson.current_source_dir(),
      # The slowest first, so that no core is left idle at the end.
      priority: (name == 'random_graphs' ? 2 : 0) + (device in ['opencl', 'vulkan'] ? 1 : 0),
      timeout: 900,
    )
  endforeach
endforeach
