# Any compiler checks the targets. `./dev fuzz` links them, with clang.
foreach name, more : {'cache': [], 'calls': ['calls.c'], 'formula': [], 'npy': []}
  executable(
    'fuzz_' + name,
    link_whole: static_library(
      'fuzz_' + name,
      ['fuzz_' + name + '.c', 'fuzz.c', more],
      include_directories: internal_includes,
    ),
    link_with: internals,
    dependencies: runtime,
    link_args: ['-fsanitize=fuzzer'] + (name == 'formula' ? ['-Wl,--wrap=loop_count_trips'] : []),
    build_by_default: false,
  )
endforeach
