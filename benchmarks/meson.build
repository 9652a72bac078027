workloads_source = files('workloads.c')

if get_option('examples')
  executable('time_workloads', ['time_workloads.c', workloads_source], dependencies: weft_dep)
endif
