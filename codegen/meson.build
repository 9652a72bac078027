library_sources += files()
library_sources += files('dtype.c', 'host.c', 'operation.c', 'scalar.c')
library_sources += files('llvm_math.c', 'llvm_math_builder.c', 'llvm_math_inline.c')
