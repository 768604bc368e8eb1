# Cases run on this machine's cores, translated (host) and as processes (native).
compiler:
  cc: {program: cc}
  cxx: {program: c++}
  fc: {program: gfortran}
  cu: {program: nvcc, variants: {openmp: {args: [-Xcompiler, -fopenmp]}}}
  variants:
    openmp: {args: [-fopenmp]}

criterion:
  device: {values: [host, native]}
