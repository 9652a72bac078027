library_sources += files(
  'apply.c',
  'call.c',
  'export.c',
  'export_numbers.c',
  'function.c',
  'numbers.c',
)
