library_sources += files('arena.c', 'cache.c', 'error.c', 'hash.c', 'text.c')
library_sources += files('stack.c')
library_sources += files('library.c', 'thread.c')
