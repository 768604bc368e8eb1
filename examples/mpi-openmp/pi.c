/* Integrates 4 / (1 + x^2) from 0 to 1, split over MPI ranks and OpenMP threads. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    long steps = argc > 1 ? atol(argv[1]) : 1000000;
    double part = 0, sum = 0, started = MPI_Wtime();
#pragma omp parallel for reduction(+ : part)
    for (long step = rank; step < steps; step += ranks) {
        double x = (step + 0.5) / steps;
        part += 4 / (1 + x * x);
    }
    MPI_Reduce(&part, &sum, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

    if (rank == 0) {
        printf("pi = %.8f with %d ranks of %d threads\n", sum / steps, ranks,
               omp_get_max_threads());
        printf("%.0f steps/s\n", steps / (MPI_Wtime() - started));
    }
    MPI_Finalize();
    return 0;
}
