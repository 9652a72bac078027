# The Python package. Outside a wheel it is not installed, and PYTHONPATH=BUILD/python imports it.
python = import('python').find_installation('python3', required: is_wheel)
if not python.found() or python.language_version().version_compare('<3.11')
  subdir_done()
endif
python_headers = python.dependency(required: is_wheel)
if not python_headers.found() or not compiler.has_header('Python.h', dependencies: python_headers, required: is_wheel)
  subdir_done()
endif

extension_sources = files(
  'src/array.c',
  'src/call.c',
  'src/convert.c',
  'src/device.c',
  'src/dlpack.c',
  'src/evaluate.c',
  'src/ndarray.c',
  'src/jit.c',
  'src/module.c',
  'src/visit.c',
)
subdir('weft')
