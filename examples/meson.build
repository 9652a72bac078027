example_programs = []
foreach name : [
  'black_scholes',
  'conjugate_gradients',
  'demo',
  'heat',
  'heat_2d',
  'k_means',
  'logistic_regression',
  'monte_carlo',
]
  example_programs += executable(name, name + '.c', dependencies: weft_dep)
endforeach

