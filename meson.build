project(
  'weft',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=0.63',
  default_options: [
    'c_std=c11',
    'cpp_std=c++17',
    'warning_level=3',
    'buildtype=release',
    'pkgconfig.relocatable=true',
  ],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  # The interpreter's arithmetic is the reference for every back end.
  '-ffp-contract=off',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wvla',
  language: 'c',
)

public_includes = include_directories('include')
internal_includes = include_directories('.', 'include')
maths = compiler.find_library('m')
runtime = [maths, dependency('threads'), dependency('dl')]
is_wheel = get_option('wheel')
xxhash = dependency('libxxhash', required: not is_wheel)
xxhash = xxhash.partial_dependency(compile_args: true, includes: true)

library_sources = []
subdir('support')
subdir('codegen')
subdir('jit')
subdir('src')

internals = static_library(
  'internals',
  library_sources,
  include_directories: internal_includes,
  dependencies: [runtime, xxhash],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
if is_wheel
  subdir('python')
  subdir_done()
endif

libweft = shared_library(
  'weft',
  link_whole: internals,
  dependencies: runtime,
  # Worker threads and thread-exit hooks outlive a dlclose.
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  version: meson.project_version(),
  install: true,
)

# An archive's hidden symbols would still clash with a program's, so it is one object with none.
joined = custom_target(
  output: 'joined.o',
  input: internals,
  command: [compiler.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--whole-archive', '@INPUT@'],
)
libweft_static = static_library(
  'weft',
  custom_target(
    output: 'weft.o',
    input: joined,
    command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
  ),
  dependencies: runtime,
  install: true,
)

weft_dep = declare_dependency(link_with: libweft, include_directories: public_includes)
meson.override_dependency('weft', weft_dep, static: false)
meson.override_dependency(
  'weft',
  declare_dependency(link_with: libweft_static, include_directories: public_includes),
  static: true,
)
install_subdir('include/weft', install_dir: get_option('includedir'), exclude_files: 'mpi.h')

subdir('mpi')
subdir('packaging')
if meson.is_subproject()
  subdir_done()
endif

subdir('tools')
subdir('benchmarks')
if get_option('examples')
  subdir('examples')
endif
if get_option('examples') or get_option('tests').enabled()
  subdir('python')
endif
subdir('benchmarks/ranks')
subdir('tests')
subdir('tests/install')
subdir('tests/mpi')
subdir('tests/docs')
