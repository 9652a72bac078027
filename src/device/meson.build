library_sources += files('dlpack.c', 'fastest.c', 'native.c', 'profile.c', 'query.c', 'share.c')
