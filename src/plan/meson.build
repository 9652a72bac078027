library_sources += files(
  'calls.c',
  'describe.c',
  'entries.c',
  'explain.c',
  'fuse.c',
  'group.c',
  'index.c',
  'loops.c',
  'plan.c',
  'schedule_cpu.c',
  'schedule_gpu.c',
  'traffic.c',
)
