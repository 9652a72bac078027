library_sources += files(
  'compute.c',
  'interpret.c',
)
