library_sources += files(
  'evaluate.c',
  'executor.c',
  'growth.c',
  'inspect.c',
  'read.c',
  'roots.c',
  'segments.c',
  'timeline.c',
)
