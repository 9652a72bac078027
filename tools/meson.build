libzip = dependency('libzip', required: get_option('command'))
if not libzip.found()
  subdir_done()
endif

# All but main, for other commands that take the same arguments.
command_dep = declare_dependency(
  link_with: static_library(
    'command',
    files(
      'bench.c',
      'cache.c',
      'compiled_call.c',
      'devices.c',
      'float_text.c',
      'input.c',
      'npz.c',
      'options.c',
      'print.c',
      'random_input.c',
      'report.c',
      'run.c',
      'session.c',
      'show.c',
    ),
    dependencies: [weft_dep, libzip, maths],
  ),
  include_directories: include_directories('.'),
  dependencies: [weft_dep, libzip, maths],
)
# Under any other prefix, the dynamic linker may not know the libraries' folder.
libraries = get_option('prefix') == '/usr' ? '' : '$ORIGIN/..' / get_option('libdir')
weft_command = executable(
  'weft',
  'main.c',
  dependencies: command_dep,
  install: true,
  install_rpath: libraries,
)
install_man('weft.1')

if mpi.found()
  weft_mpi_command = executable(
    'weft-mpi',
    'mpi_main.c',
    dependencies: [command_dep, weft_mpi_dep],
    install: true,
    install_rpath: libraries,
  )
  install_man('weft-mpi.1')
endif
