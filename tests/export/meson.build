suites += {
  'export': {
    'is_slow': true,
    'main': files('test_export.c'),
    'sources': files('cases.c', '../accuracy/samples.c', '../support/random_graph.c'),
  },
}
