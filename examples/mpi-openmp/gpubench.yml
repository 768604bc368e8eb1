# gpubench run -p mpi examples/mpi-openmp
#
# Each test runs at every count of ranks and threads that the profile lists and the machine fits.
# With a profile that has no `n_mpi`, they are skipped.
pi:
  tag: [mpi, openmp]
  requires: [n_mpi]
  build:
    files: pi.c
    cflags: -O2
    variants: [openmp]
  run:
    iterate:
      program:
        steps: {values: [100000, 10000000]}
  validate:
    match:
      value: {expr: 'pi = 3\.14159265 '}
  metric:
    steps_per_s: {key: '(\d+) steps/s'}

ranks:
  tag: [mpi, fortran]
  requires: [n_mpi]
  group: GRPMPI    # no thread counts
  build:
    files: ranks.f90
  run:
    iterate:
      n_mpi: {values: [{op: mul, of: 2}]}
