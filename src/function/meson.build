library_sources += files(
  'apply.c',
  'call.c',
  'function.c',
  'numbers.c',
)
