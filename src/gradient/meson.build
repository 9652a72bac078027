library_sources += files(
  'reverse.c',
  'rule.c',
  'rule_combine.c',
  'rule_elementwise.c',
  'rule_loop.c',
  'rule_prod.c',
  'rule_spread.c',
  'rule_view.c',
  'special.c',
  'wide.c',
)
