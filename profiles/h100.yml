# NVIDIA H100: sweeps the GPU's work-group and batch sizes, with host as the baseline.
compiler:
  cc: {program: cc}
  cxx: {program: c++}
  fc: {program: gfortran}
  cu: {program: nvcc, variants: {openmp: {args: [-Xcompiler, -fopenmp]}}}
  variants:
    openmp: {args: [-fopenmp]}

criterion:
  device: {values: [gpu, host]}
  work_group: {values: [{op: mul, from: 32, to: 1024, of: 2}]}
  # The card keeps 270,336 threads in flight.
  batch: {values: [65536, 1048576, 16777216]}

machine:
  gpus_per_node: 1
