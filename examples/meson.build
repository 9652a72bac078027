foreach name : ['demo', 'heat']
  executable(name, name + '.c', dependencies: weft_dep)
endforeach
