mpirun = find_program('mpirun', required: false)
if not cmocka.found()
  subdir_done()
elif not mpi.found() or not mpirun.found()
  test(
    'mpi',
    find_program('sh'),
    args: ['-c', 'echo "skipped: no MPI; install libopenmpi-dev and openmpi-bin"; exit 77'],
    suite: 'mpi',
  )
  subdir_done()
endif

mpi_environment = {
  'WEFT_MPIRUN': mpirun.full_path(),
  'WEFT_CACHE_DIR': meson.current_build_dir() / 'kernel-cache',
  'POCL_CACHE_DIR': meson.current_build_dir() / 'pocl-cache',
  # Shared memory alone, which starts sooner than looking for networks.
  'OMPI_MCA_pml': 'ob1',
  'OMPI_MCA_btl': 'self,vader',
  # A rank that waits gives up its core.
  'OMPI_MCA_mpi_yield_when_idle': '1',
  # Open MPI leaves much unfreed. The suites count handles and array memory instead.
  'LSAN_OPTIONS': 'detect_leaks=0',
}

# Each run is a device, a number of ranks, and a pattern that picks tests.
mpi_suites = {
  'arrays': [
    ['cpu', 1, '*'],
    ['cpu', 2, '*'],
    ['cpu', 3, '*'],
    ['cpu', 4, '*'],
    ['opencl', 2, 'rows_pass_*'],
    ['cuda', 2, '*'],
  ],
  'failures': [
    ['cpu', 3, '*'],
    ['interp', 4, 'a_mismatch_*'],
    ['opencl', 2, 'lent_*'],
    ['cuda', 2, '*'],
  ],
  'graphs': [
    ['interp', 1, '*'],
    ['interp', 3, '*'],
    ['interp', 4, '*'],
    ['cpu', 2, '*'],
    ['cuda', 2, '*'],
  ],
}
foreach name, runs : mpi_suites
  program = executable(
    'test_' + name,
    ['test_' + name + '.c', 'world.c', toy_call],
    objects: libweft_mpi.extract_all_objects(recursive: false),
    dependencies: [harness, mpi],
  )
  foreach run : runs
    test(
      'mpi-@0@-@1@-@2@'.format(name, run[0], run[1]),
      mpirun,
      args: [
        ['--allow-run-as-root', '--oversubscribe', '--bind-to', 'none'],
        ['-n', run[1].to_string(), program],
      ],
      suite: run[0] == 'cuda' ? ['mpi', 'mpi-cuda'] : 'mpi',
      env: mpi_environment
      + {'WEFT_DEVICE': run[0], 'WEFT_TEST_FILTER': run[2]}
      + (run[0] == 'opencl' ? {'WEFT_CACHE_DIR': 'off'} : {}),
      workdir: meson.project_source_root() / 'tests',
      # Ranks poll, and so are slow beside anything else.
      is_parallel: false,
      timeout: 300,
    )
  endforeach
endforeach

if libzip.found() and get_option('examples')
  program = executable('test_programs', 'test_programs.c', dependencies: harness)
  foreach device : ['cpu', 'cuda']
    test(
      'mpi-programs-' + device,
      program,
      suite: device == 'cuda' ? ['mpi', 'mpi-cuda'] : 'mpi',
      env: mpi_environment + {'WEFT_DEVICE': device, 'WEFT_BUILD': meson.project_build_root()},
      depends: [weft_command, weft_mpi_command, example_programs, mpi_example_programs],
      workdir: meson.project_source_root() / 'tests',
      is_parallel: false,
      timeout: 300,
    )
  endforeach
endif
