subdir('formula')
subdir('io')
