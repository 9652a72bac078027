python.extension_module(
  '_core',
  extension_sources,
  include_directories: internal_includes,
  dependencies: [python_headers.as_system(), runtime],
  link_with: internals,
  # Another copy of Weft in the process must not take this one's calls.
  link_args: ['-Wl,--exclude-libs,ALL'],
  gnu_symbol_visibility: 'hidden',
  install: is_wheel,
  install_dir: python.get_install_dir(pure: false) / 'weft',
)

modules = [
  '__init__.py',
  '_array.py',
  '_core.pyi',
  '_devices.py',
  '_evaluate.py',
  '_function.py',
  '_jit.py',
  '_standard.py',
  '_types.py',
  'fft.py',
  'linalg.py',
  'py.typed',
]
if is_wheel
  python.install_sources(modules, subdir: 'weft', pure: false)
else
  foreach name : modules
    custom_target(input: name, output: name, command: ['cp', '@INPUT@', '@OUTPUT@'], build_by_default: true)
  endforeach
endif
