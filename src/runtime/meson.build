library_sources += files(
  'evaluate.c',
  'executor.c',
  'inspect.c',
  'read.c',
  'segments.c',
  'timeline.c',
)
