subdir('formula')
subdir('io')
subdir('device')
