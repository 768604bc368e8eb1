! Every rank adds its number, and all must arrive at the same sum.
program ranks
  use mpi
  implicit none
  integer :: rank, count, total, status

  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call MPI_Comm_size(MPI_COMM_WORLD, count, status)
  call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, status)
  call MPI_Finalize(status)
  if (total /= count * (count - 1) / 2) error stop "wrong sum"
end program
