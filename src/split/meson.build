library_sources += files(
  'collective.c',
  'division.c',
  'halo.c',
  'layout.c',
  'local.c',
  'need.c',
  'part.c',
  'ranks.c',
  'schedule.c',
  'stages.c',
)
