# The manual's code, and the examples in other languages that it describes.
if not cmocka.found()
  subdir_done()
endif

sanitizers = get_option('b_sanitize')
manual_environment = {'WEFT_CACHE_DIR': meson.current_build_dir() / 'kernel-cache'}
check_example = find_program('../languages/check_example.sh')

if get_option('examples')
  example_runs = {
    'cpp': ['skip', 'no C++ compiler; install g++'],
    'fortran': ['skip', 'no Fortran compiler; install gfortran'],
    'python': sanitizers == 'none' ? ['python', files('../../examples/softmax.py'), libweft]
    : ['skip', 'Python cannot load a library that was built with a sanitizer'],
  }
  foreach language, program : language_examples
    example_runs += {language: ['program', program]}
  endforeach
  foreach language, arguments : example_runs
    test(
      'example-' + language,
      check_example,
      args: arguments,
      suite: ['host', 'manual'],
      env: manual_environment + {'WEFT_DEVICE': language == 'python' ? 'cpu' : 'interp'},
    )
  endforeach
endif

if not libzip.found() or sanitizers != 'none'
  test(
    'docs',
    check_example,
    args: ['skip', 'the manual needs the weft command, built with no sanitizer'],
    suite: ['host', 'manual'],
  )
  subdir_done()
endif

test(
  'docs',
  find_program('python3'),
  args: ['-B', files('run.py'), meson.project_build_root(), mpi.found() ? ['--mpi'] : []],
  suite: ['host', 'manual'],
  env: manual_environment,
  depends: [weft_command, mpi.found() ? weft_mpi_command : []],
  timeout: 300,
)
