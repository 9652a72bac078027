# What other build systems read. Both find their prefix from where they lie.
pkgconfig = import('pkgconfig')
description = 'Lazy array maths, compiled at run time into fused kernels'
pkgconfig.generate(libweft, description: description, libraries_private: runtime)
if mpi.found()
  pkgconfig.generate(
    libweft_mpi,
    description: description + ', over MPI; compile with mpicc',
    requires: 'weft = ' + meson.project_version(),
  )
endif

cmake_folder = get_option('libdir') / 'cmake' / 'Weft'
to_prefix = []
foreach part : cmake_folder.split('/')
  to_prefix += '..'
endforeach
settings = {
  'VERSION': meson.project_version(),
  'TO_PREFIX': '/'.join(to_prefix),
  'INCLUDE_FOLDER': get_option('includedir'),
}
foreach name : ['WeftConfig.cmake', 'WeftConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: settings, install_dir: cmake_folder)
endforeach

# The man page sends its reader here.
if not meson.is_subproject()
  manual_folder = get_option('datadir') / 'doc' / 'weft'
  install_data('../README.md', '../LICENSE', install_dir: manual_folder)
  install_subdir('../examples', install_dir: manual_folder, exclude_files: 'meson.build')
  install_subdir('../docs', install_dir: manual_folder)
endif
