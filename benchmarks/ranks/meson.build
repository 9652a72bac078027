if mpi.found() and get_option('examples')
  executable(
    'time_ranks',
    ['time_ranks.c', '../measure.c', workloads_source],
    include_directories: internal_includes,
    dependencies: [weft_mpi_dep, runtime],
  )
endif
