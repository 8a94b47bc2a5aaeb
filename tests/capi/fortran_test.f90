! All three levels through the Fortran module, in both kinds and on a communicator of `use mpi`.
module fortran_checks
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use mpi
  use dunlin
  implicit none

  integer :: rank, ranks, reports = 0
  integer(int64) :: fails_at = -1
  real(real64) :: mean_rank
  type(dunlin_agent) :: agent

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print '(4a)', 'failed: ', what, '; the last error was: ', dunlin_last_error()
    error stop 1
  end subroutine

  subroutine expect_error(status, expected, words)
    integer, intent(in) :: status, expected
    character(*), intent(in) :: words
    call expect(index(dunlin_last_error(), words) > 0, words)
    call expect(status == expected, words)
  end subroutine

  subroutine pull(x, g, value, step, status)
    real(real64), intent(in) :: x(:)
    real(real64), intent(inout) :: g(:), value
    integer(int64), intent(in) :: step
    integer, intent(inout) :: status
    g = g + x - rank
    value = sum(g**2) / 2
    if (step == fails_at .and. rank == 1) status = 7
  end subroutine

  subroutine pull_floats(x, g, value, step, status)
    real(real32), intent(in) :: x(:)
    real(real32), intent(inout) :: g(:)
    real(real64), intent(inout) :: value
    integer(int64), intent(in) :: step
    integer, intent(inout) :: status
    real(real64) :: wide(size(g))
    wide = 0
    call pull(real(x, real64), wide, value, step, status)
    g = real(wide, real32)
  end subroutine

  subroutine clip(y, status)
    real(real64), intent(inout) :: y(:)
    integer, intent(inout) :: status
    y = max(-0.25_real64, min(y, 0.25_real64))
    status = 0
  end subroutine

  subroutine off_by_one(outputs, target, value, slope, status)
    real(real64), intent(in) :: outputs(:), target
    real(real64), intent(out) :: value, slope(:)
    integer, intent(inout) :: status
    slope = outputs - target - 1
    value = slope(1)**2 / 2
    status = 0
  end subroutine

  subroutine count_reports(solver, done, status)
    type(dunlin_solver), intent(in) :: solver
    integer(int64), intent(in) :: done
    integer, intent(inout) :: status
    real(real64) :: step
    call solver%get('step', step, status)
    if (nint(step) == done) reports = reports + 1
  end subroutine

  subroutine check_averaging()
    type(dunlin_averager) :: averager
    real(real32) :: field(4, 3, 2)
    real(real64) :: table(2, 5)
    field = real(rank, real32)
    call agent%average(field)
    call expect(all(abs(field - mean_rank) < 1e-6), 'the mean of an array of rank 3')

    ! On a path of three, Metropolis weights are thirds.
    table = rank
    call averager%create(agent)
    call averager%mix(table(1, :))
    call averager%finish()
    call averager%destroy()
    call expect(all(abs(table(1, :) - (1 + 2 * rank) / 3.0_real64) < 1e-15), 'a mixed section')
    call expect(all(nint(table(2, :)) == rank), 'what lies between its elements')
  end subroutine

  subroutine check_steps()
    type(dunlin_stepper) :: stepper
    real(real64) :: x(3)
    real(real32) :: y(2, 2)
    integer :: k, status
    x = 0
    call stepper%create(agent, '--method dsgd-t')
    do k = 1, 400
      call stepper%step(x, x - rank, 0.1_real64)
    end do
    call stepper%finish()
    call expect(all(abs(x - mean_rank) < 1e-12), 'steps with a given subgradient')

    y = 10
    call stepper%create(agent)
    call stepper%set_phi(clip)
    call stepper%step_with(y, pull_floats, 1.0_real64)
    call expect(all(abs(y - 9.75) < 1e-6), 'a step with phi')

    call stepper%create(agent)
    call stepper%step(x, x(:merge(2, 3, rank == 2)), 0.1_real64, status)
    call expect_error(status, dunlin_bad_input, 'g must be an array of 3')
    call stepper%create(agent, '--method newton', status)
    call expect_error(status, dunlin_bad_input, "--method cannot be 'newton'")
    call stepper%destroy()
  end subroutine

  subroutine check_solves()
    type(dunlin_solver) :: solver
    real(real64) :: x(2)
    real(real32) :: samples(1, 4)
    real(real64), allocatable :: parameters(:), predictions(:)
    integer :: status
    x = 0
    call solver%create(agent)
    call solver%observe(on_report=count_reports)
    call solver%minimize(x, pull, '--steps 600 --step-size 0.2 --report-every 200')
    call expect(all(abs(x - mean_rank) < 1e-9) .and. reports == 3, 'a minimisation')
    fails_at = 30
    call solver%minimize(x, pull, '--step-size 0.2', status)
    call expect_error(status, dunlin_failed, 'the subgradient returned 7 on rank 1')

    samples(1, :) = [-1.0, 0.0, 0.5, 1.0]
    call solver%set_loss(dunlin_regression, off_by_one)
    call solver%train(samples, 2.0_real64 * samples(1, :), '--model linear --no-standardize')
    call solver%get('parameters', parameters)
    call expect(all(abs(parameters - [2, 1]) < 1e-4), 'a line under its own loss')
    call solver%predict(reshape([3.0_real64, -2.0_real64], [1, 2]), predictions)
    call expect(all(abs(predictions - [7, -3]) < 1e-3), 'its predictions')
    call solver%get('dictionary', parameters, status)
    call expect_error(status, dunlin_bad_input, "has no 'dictionary'")
    call solver%load('no such run', status)
    call expect_error(status, dunlin_bad_input, 'no such run')
    call solver%predict(samples, predictions, status)
    call expect_error(status, dunlin_bad_input, 'has not trained or loaded')
    call solver%destroy()
  end subroutine

end module

program fortran_test
  use fortran_checks
  implicit none
  integer :: code
  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  mean_rank = (ranks - 1) / 2.0_real64
  call agent%create(MPI_COMM_WORLD, neighbours=[merge(rank - 1, MPI_PROC_NULL, rank > 0)])
  call check_averaging()
  call check_steps()
  call check_solves()
  call MPI_Finalize(code)
  call agent%destroy()
end program
