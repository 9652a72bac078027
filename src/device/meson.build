library_sources += files('dlpack.c', 'native.c', 'profile.c', 'query.c', 'share.c')
