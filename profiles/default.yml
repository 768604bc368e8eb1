# This machine: all its cores, and for cases the device expected to finish first.
compiler:
  cc: {program: cc}
  cxx: {program: c++}
  fc: {program: gfortran}
  cu: {program: nvcc, variants: {openmp: {args: [-Xcompiler, -fopenmp]}}}
  variants:
    openmp: {args: [-fopenmp]}
