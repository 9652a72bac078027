example_programs = []
foreach name : [
  'black_scholes',
  'conjugate_gradients',
  'demo',
  'heat',
  'heat_2d',
  'image_pipeline',
  'k_means',
  'logistic_regression',
  'mandelbrot',
  'monte_carlo',
  'spectral_solver',
]
  example_programs += executable(name, name + '.c', dependencies: weft_dep)
endforeach

# The same sources, with the other half of setup.h.
mpi_example_programs = []
foreach name : mpi.found() ? ['conjugate_gradients', 'heat', 'heat_2d', 'k_means'] : []
  mpi_example_programs += executable(
    name + '_mpi',
    name + '.c',
    c_args: '-DEXAMPLE_MPI',
    dependencies: weft_mpi_dep,
  )
endforeach

# Each is built if its compiler is there.
language_examples = {}
foreach language, source : {'cpp': 'softmax.cpp', 'fortran': 'softmax.f90'}
  if add_languages(language, native: false, required: false)
    language_examples += {
      language: executable('softmax_' + language, source, dependencies: weft_dep),
    }
  endif
endforeach
