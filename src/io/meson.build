library_sources += files('draft.c', 'npy_header.c', 'npy_load.c', 'npy_save.c')
