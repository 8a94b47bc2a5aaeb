! Each rank simulates a string that is plucked in a few of its modes, again and again. Together they
! learn the modes from their snapshots, which stay where they are.
program string_modes
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use dunlin
  implicit none

  integer, parameter :: points = 16, plucks = 3000
  real(real64), parameter :: pi = acos(-1.0_real64)
  real(real64) :: modes(points, points), snapshots(points, plucks), iterations, error
  real(real64), allocatable :: atoms(:, :)
  type(dunlin_agent) :: agent
  type(dunlin_solver) :: solver
  integer :: threads, rank

  call MPI_Init_thread(MPI_THREAD_FUNNELED, threads)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call simulate()

  call agent%create(MPI_COMM_WORLD, '--topology ring --precision f64')
  call solver%create(agent)
  call solver%learn(snapshots, '--orthogonal')  ! a snapshot in each column
  call solver%get('dictionary', atoms)          ! an atom in each column
  call solver%get('iterations', iterations)
  call solver%destroy()
  call agent%destroy()

  ! Each mode must be some atom, or its negative.
  error = 1 - minval(maxval(abs(matmul(transpose(atoms), modes)), dim=1))
  if (rank == 0) print '(a, es9.2, a, i0)', 'error', error, ' after iteration ', nint(iterations)
  call MPI_Finalize()
  if (.not. error < 1e-8) error stop 1

contains

  subroutine simulate()
    real(real64) :: chance(points), phase(points)
    integer :: i, j, n
    do concurrent (i = 1:points, j = 1:points)
      modes(i, j) = sqrt(2.0_real64 / (points + 1)) * sin(pi * i * j / (points + 1))
    end do
    call random_seed(size=n)
    call random_seed(put=[(1000 * rank + i, i = 1, n)])
    do j = 1, plucks
      call random_number(chance)
      call random_number(phase)
      snapshots(:, j) = matmul(modes, merge(cos(2 * pi * phase), 0.0_real64, chance < 0.2))
    end do
  end subroutine

end program
