# run.sh builds this against the packages. Here it only meets the compilers' warnings.
if cmocka.found() and mpi.found()
  executable('ranks', 'ranks.c', dependencies: weft_mpi_dep)
endif
