project(
  'weft',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.62',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release'],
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
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

library_sources = []
subdir('support')
subdir('codegen')
subdir('jit')
subdir('src')

libweft = both_libraries(
  'weft',
  library_sources,
  include_directories: internal_includes,
  dependencies: [runtime, xxhash],
  gnu_symbol_visibility: 'hidden',
  # Worker threads and thread-exit hooks outlive a dlclose.
  link_args: '-Wl,-z,nodelete',
  version: meson.project_version(),
  install: true,
)
weft_dep = declare_dependency(link_with: libweft, include_directories: public_includes)
install_subdir('include/weft', install_dir: get_option('includedir'))

subdir('tools')
subdir('benchmarks')
if get_option('examples')
  subdir('examples')
endif
subdir('tests')
