workloads_source = files('workloads.c')

if get_option('examples')
  programs = {
    'sweep': ['sweep_cases.c', 'host_copy.c'],
    'time_workloads': workloads_source,
  }
  foreach name, sources : programs
    executable(name, [name + '.c', 'measure.c', sources], dependencies: [weft_dep, runtime])
  endforeach
endif
