library_sources += files('seam.c')
