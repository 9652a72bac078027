mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if not mpi.found()
  subdir_done()
endif

libweft_mpi = shared_library(
  'weft-mpi',
  files('arrays.c', 'files.c', 'open.c', 'transport.c'),
  include_directories: internal_includes,
  dependencies: [weft_dep, mpi],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
weft_mpi_dep = declare_dependency(link_with: libweft_mpi, dependencies: [weft_dep, mpi])
install_headers('../include/weft/mpi.h', subdir: 'weft')
meson.override_dependency('weft-mpi', weft_mpi_dep)
