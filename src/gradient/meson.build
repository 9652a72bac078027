library_sources += files(
  'reverse.c',
  'rule.c',
  'rule_combine.c',
  'rule_elementwise.c',
  'rule_view.c',
)
