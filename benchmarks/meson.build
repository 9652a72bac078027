workloads_source = files('workloads.c')

if not get_option('examples')
  subdir_done()
endif

programs = {
  'bare_cuda': [],
  'bare_host': 'host_copy.c',
  'long_graph': [],
  'long_programs': [],
  'small_calls': workloads_source,
  'sweep': ['sweep_cases.c', 'host_copy.c'],
  'time_workloads': workloads_source,
}
built = []
foreach name, sources : programs
  built += executable(
    name,
    [name + '.c', 'measure.c', sources],
    include_directories: internal_includes,
    dependencies: [weft_dep, runtime],
  )
endforeach

native = compiler.get_supported_arguments('-march=native')
built += executable(
  'function_calls',
  ['function_calls.c', 'measure.c', workloads_source],
  c_args: native,
  include_directories: internal_includes,
  dependencies: [weft_dep, runtime],
  override_options: ['optimization=3'],
)

# bench.py loads these three.
built += shared_module(
  'hand_loops',
  'hand_loops.c',
  c_args: native,
  dependencies: maths,
  override_options: ['optimization=3'],
)
built += shared_module('workloads', workloads_source, dependencies: weft_dep)

openmp = dependency('openmp', required: false)
built += shared_module(
  'hand_fused',
  ['hand_fused_tables.c', 'hand_fused_vectors.c', 'steppers.c'],
  c_args: compiler.get_supported_arguments(
    '-march=native',
    '-mprefer-vector-width=512',
    '-ffast-math',
    '-ffp-contract=fast',
    '-fopenmp-simd',
    '-Wno-pass-failed',
  ),
  dependencies: [maths, openmp],
  override_options: ['optimization=3'],
)

alias_target('bench-programs', built)
