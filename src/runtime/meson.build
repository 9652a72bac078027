library_sources += files(
  'blocks.c',
  'builder.c',
  'builder_loop.c',
  'evaluate.c',
  'executor.c',
  'inspect.c',
  'program.c',
  'program_run.c',
  'read.c',
  'segments.c',
  'timeline.c',
)
