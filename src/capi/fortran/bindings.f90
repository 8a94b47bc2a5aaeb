! The functions of dunlin.h, and the passing of text and statuses.
module dunlin_bindings
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none

  integer, parameter :: dunlin_ok = 0, dunlin_failed = 1, dunlin_bad_input = 2
  integer, parameter :: dunlin_diverged = 3, dunlin_stopped = 75
  integer, parameter :: dunlin_regression = 0, dunlin_classes = 1
  integer(c_int), parameter :: floats = 4, doubles = 8

  interface
    integer(c_int) function dunlin_agent_create_fortran(comm, options, neighbours, count, agent) &
        bind(c)
      import
      integer(c_int), value :: comm, count
      character(kind=c_char), intent(in) :: options(*)
      integer(c_int), intent(in) :: neighbours(*)
      type(c_ptr), intent(out) :: agent
    end function
    integer(c_int) function dunlin_average(agent, type, x, size) bind(c)
      import
      type(c_ptr), value :: agent, x
      integer(c_int), value :: type
      integer(c_size_t), value :: size
    end function
    integer(c_int) function dunlin_averager_create(agent, options, averager) bind(c)
      import
      type(c_ptr), value :: agent
      character(kind=c_char), intent(in) :: options(*)
      type(c_ptr), intent(out) :: averager
    end function
    integer(c_int) function dunlin_mix(averager, type, x, size) bind(c)
      import
      type(c_ptr), value :: averager, x
      integer(c_int), value :: type
      integer(c_size_t), value :: size
    end function
    integer(c_int) function dunlin_averager_finish(averager) bind(c)
      import
      type(c_ptr), value :: averager
    end function
    integer(c_int) function dunlin_stepper_create(agent, options, stepper) bind(c)
      import
      type(c_ptr), value :: agent
      character(kind=c_char), intent(in) :: options(*)
      type(c_ptr), intent(out) :: stepper
    end function
    integer(c_int) function dunlin_stepper_set_phi(stepper, phi, user) bind(c)
      import
      type(c_ptr), value :: stepper, user
      type(c_funptr), value :: phi
    end function
    integer(c_int) function dunlin_step(stepper, type, x, g, size, step_size) bind(c)
      import
      type(c_ptr), value :: stepper, x, g
      integer(c_int), value :: type
      integer(c_size_t), value :: size
      real(c_double), value :: step_size
    end function
    integer(c_int) function dunlin_step_with(stepper, type, x, size, f, user, step_size) bind(c)
      import
      type(c_ptr), value :: stepper, x, user
      integer(c_int), value :: type
      integer(c_size_t), value :: size
      type(c_funptr), value :: f
      real(c_double), value :: step_size
    end function
    integer(c_int) function dunlin_stepper_advance(stepper) bind(c)
      import
      type(c_ptr), value :: stepper
    end function
    integer(c_int) function dunlin_stepper_finish(stepper) bind(c)
      import
      type(c_ptr), value :: stepper
    end function
    integer(c_int) function dunlin_solver_create(agent, solver) bind(c)
      import
      type(c_ptr), value :: agent
      type(c_ptr), intent(out) :: solver
    end function
    integer(c_int) function dunlin_solver_observe(solver, on_step, on_report, user) bind(c)
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: on_step, on_report
    end function
    integer(c_int) function dunlin_solver_set_phi(solver, phi, user) bind(c)
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: phi
    end function
    integer(c_int) function dunlin_solver_set_loss(solver, task, loss, user) bind(c)
      import
      type(c_ptr), value :: solver, user
      integer(c_int), value :: task
      type(c_funptr), value :: loss
    end function
    integer(c_int) function dunlin_minimize(solver, options, type, x, size, f, user) bind(c)
      import
      type(c_ptr), value :: solver, x, user
      character(kind=c_char), intent(in) :: options(*)
      integer(c_int), value :: type
      integer(c_size_t), value :: size
      type(c_funptr), value :: f
    end function
    integer(c_int) function dunlin_train(solver, options, type, x, y, count, features) bind(c)
      import
      type(c_ptr), value :: solver, x, y
      character(kind=c_char), intent(in) :: options(*)
      integer(c_int), value :: type
      integer(c_size_t), value :: count, features
    end function
    integer(c_int) function dunlin_learn(solver, options, type, x, count, features) bind(c)
      import
      type(c_ptr), value :: solver, x
      character(kind=c_char), intent(in) :: options(*)
      integer(c_int), value :: type
      integer(c_size_t), value :: count, features
    end function
    integer(c_int) function dunlin_solver_load(solver, folder) bind(c)
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: folder(*)
    end function
    integer(c_int) function dunlin_predict(solver, type, x, count, features, y) bind(c)
      import
      type(c_ptr), value :: solver, x
      integer(c_int), value :: type
      integer(c_size_t), value :: count, features
      real(c_double), intent(inout) :: y(*)
    end function
    integer(c_int) function dunlin_solver_metric(solver, name, value) bind(c)
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(inout) :: value
    end function
    integer(c_int) function dunlin_solver_array(solver, name, values, rows, columns) bind(c)
      import
      type(c_ptr), value :: solver
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), intent(out) :: values
      integer(c_size_t), intent(out) :: rows, columns
    end function
    subroutine dunlin_agent_destroy(agent) bind(c)
      import
      type(c_ptr), intent(inout) :: agent
    end subroutine
    subroutine dunlin_averager_destroy(averager) bind(c)
      import
      type(c_ptr), intent(inout) :: averager
    end subroutine
    subroutine dunlin_stepper_destroy(stepper) bind(c)
      import
      type(c_ptr), intent(inout) :: stepper
    end subroutine
    subroutine dunlin_solver_destroy(solver) bind(c)
      import
      type(c_ptr), intent(inout) :: solver
    end subroutine
    type(c_ptr) function c_last_error() bind(c, name='dunlin_last_error')
      import
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  !> The message of this thread's last failed call.
  function dunlin_last_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_last_error(), letters, [strlen(c_last_error())])
    message = transfer(letters, repeat(' ', size(letters)))
  end function

  function c_text(text)
    character(*), intent(in), optional :: text
    character(:, kind=c_char), allocatable :: c_text
    c_text = c_null_char
    if (present(text)) c_text = trim(text) // c_null_char
  end function

  !> As with Fortran's own stat=, a failure that the caller does not ask for ends the program.
  subroutine conclude(code, status)
    integer(c_int), intent(in) :: code
    integer, intent(out), optional :: status
    if (present(status)) then
      status = code
    else if (code /= dunlin_ok) then
      write (error_unit, '(2a)') 'Dunlin: ', dunlin_last_error()
      error stop 1
    end if
  end subroutine

end module
