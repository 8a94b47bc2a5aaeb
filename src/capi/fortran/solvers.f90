! Whole solves. A sample is a column of samples(features, count), and so is an atom of a dictionary.
module dunlin_solvers
  use dunlin_agents, only: dunlin_agent
  use dunlin_bindings
  use dunlin_callbacks
  implicit none
  private
  public :: dunlin_observer

  type, public :: dunlin_solver
    type(c_ptr), private :: handle = c_null_ptr
    type(callbacks), pointer, private :: own => null()
    type(observers), pointer, private :: told => null()
  contains
    procedure, private :: minimize_float, minimize_double, train_float, train_double
    procedure, private :: learn_float, learn_double, get_metric, get_vector, get_matrix
    procedure, private :: predict_float, predict_double
    procedure :: create => create_solver
    procedure :: observe, set_phi, set_loss, load
    generic :: minimize => minimize_float, minimize_double
    generic :: train => train_float, train_double
    generic :: learn => learn_float, learn_double
    generic :: predict => predict_float, predict_double
    generic :: get => get_metric, get_vector, get_matrix
    procedure :: destroy => destroy_solver
  end type

  abstract interface
    !> The status dunlin_stopped, from any rank, soon ends the run with a checkpoint.
    subroutine dunlin_observer(solver, done, status)
      import
      type(dunlin_solver), intent(in) :: solver
      integer(c_int64_t), intent(in) :: done
      integer, intent(inout) :: status
    end subroutine
  end interface

  type :: observers
    procedure(dunlin_observer), pointer, nopass :: on_step => null(), on_report => null()
  end type

contains

  subroutine create_solver(self, agent, status)
    class(dunlin_solver), intent(inout) :: self
    type(dunlin_agent), intent(in) :: agent
    integer, intent(out), optional :: status
    call self%destroy()
    call conclude(dunlin_solver_create(agent%handle, self%handle), status)
  end subroutine

  subroutine observe(self, on_step, on_report, status)
    class(dunlin_solver), intent(inout) :: self
    procedure(dunlin_observer), optional :: on_step, on_report
    integer, intent(out), optional :: status
    if (.not. associated(self%told)) allocate (self%told)
    nullify (self%told%on_step, self%told%on_report)
    if (present(on_step)) self%told%on_step => on_step
    if (present(on_report)) self%told%on_report => on_report
    call conclude(dunlin_solver_observe(self%handle, c_funloc(call_on_step), &
                                        c_funloc(call_on_report), c_loc(self%told)), status)
  end subroutine

  integer(c_int) function call_on_step(solver, done, user) bind(c, name='')
    type(c_ptr), value :: solver, user
    integer(c_int64_t), value :: done
    type(observers), pointer :: told
    integer :: status
    call c_f_pointer(user, told)
    status = 0
    if (associated(told%on_step)) call told%on_step(dunlin_solver(solver), done, status)
    call_on_step = status
  end function

  integer(c_int) function call_on_report(solver, done, user) bind(c, name='')
    type(c_ptr), value :: solver, user
    integer(c_int64_t), value :: done
    type(observers), pointer :: told
    integer :: status
    call c_f_pointer(user, told)
    status = 0
    if (associated(told%on_report)) call told%on_report(dunlin_solver(solver), done, status)
    call_on_report = status
  end function

  subroutine set_phi(self, phi, status)
    class(dunlin_solver), intent(inout) :: self
    procedure(dunlin_phi) :: phi
    integer, intent(out), optional :: status
    if (.not. associated(self%own)) allocate (self%own)
    self%own%phi => phi
    call conclude(dunlin_solver_set_phi(self%handle, c_funloc(call_phi), c_loc(self%own)), status)
  end subroutine

  subroutine set_loss(self, task, loss, status)
    class(dunlin_solver), intent(inout) :: self
    integer, intent(in) :: task
    procedure(dunlin_loss) :: loss
    integer, intent(out), optional :: status
    if (.not. associated(self%own)) allocate (self%own)
    self%own%loss => loss
    call conclude(dunlin_solver_set_loss(self%handle, int(task, c_int), c_funloc(call_loss), &
                                         c_loc(self%own)), status)
  end subroutine

  subroutine minimize_float(self, x, subgradient, options, status)
    class(dunlin_solver), intent(in) :: self
    real(c_float), intent(inout), contiguous, target :: x(..)
    procedure(dunlin_subgradient_float) :: subgradient
    character(*), intent(in) :: options
    integer, intent(out), optional :: status
    type(callbacks), target :: own
    own%size = size(x, kind=c_size_t)
    own%of_floats => subgradient
    call conclude(dunlin_minimize(self%handle, c_text(options), floats, c_loc(x), own%size, &
                                  c_funloc(call_with_floats), c_loc(own)), status)
  end subroutine

  subroutine minimize_double(self, x, subgradient, options, status)
    class(dunlin_solver), intent(in) :: self
    real(c_double), intent(inout), contiguous, target :: x(..)
    procedure(dunlin_subgradient_double) :: subgradient
    character(*), intent(in) :: options
    integer, intent(out), optional :: status
    type(callbacks), target :: own
    own%size = size(x, kind=c_size_t)
    own%of_doubles => subgradient
    call conclude(dunlin_minimize(self%handle, c_text(options), doubles, c_loc(x), own%size, &
                                  c_funloc(call_with_doubles), c_loc(own)), status)
  end subroutine

  ! Targets of another number go as null, which all ranks then refuse together.
  subroutine train_float(self, samples, targets, options, status)
    class(dunlin_solver), intent(in) :: self
    real(c_float), intent(in), contiguous, target :: samples(:, :)
    real(c_double), intent(in), contiguous, target :: targets(:)
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(dunlin_train(self%handle, c_text(options), floats, c_loc(samples), &
        merge(c_loc(targets), c_null_ptr, size(targets) == size(samples, 2)), &
        size(samples, 2, c_size_t), size(samples, 1, c_size_t)), status)
  end subroutine

  subroutine train_double(self, samples, targets, options, status)
    class(dunlin_solver), intent(in) :: self
    real(c_double), intent(in), contiguous, target :: samples(:, :)
    real(c_double), intent(in), contiguous, target :: targets(:)
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(dunlin_train(self%handle, c_text(options), doubles, c_loc(samples), &
        merge(c_loc(targets), c_null_ptr, size(targets) == size(samples, 2)), &
        size(samples, 2, c_size_t), size(samples, 1, c_size_t)), status)
  end subroutine

  subroutine learn_float(self, samples, options, status)
    class(dunlin_solver), intent(in) :: self
    real(c_float), intent(in), contiguous, target :: samples(:, :)
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(dunlin_learn(self%handle, c_text(options), floats, c_loc(samples), &
                               size(samples, 2, c_size_t), size(samples, 1, c_size_t)), status)
  end subroutine

  subroutine learn_double(self, samples, options, status)
    class(dunlin_solver), intent(in) :: self
    real(c_double), intent(in), contiguous, target :: samples(:, :)
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(dunlin_learn(self%handle, c_text(options), doubles, c_loc(samples), &
                               size(samples, 2, c_size_t), size(samples, 1, c_size_t)), status)
  end subroutine

  subroutine load(self, folder, status)
    class(dunlin_solver), intent(in) :: self
    character(*), intent(in) :: folder
    integer, intent(out), optional :: status
    call conclude(dunlin_solver_load(self%handle, c_text(folder)), status)
  end subroutine

  subroutine predict_float(self, samples, predictions, status)
    class(dunlin_solver), intent(in) :: self
    real(c_float), intent(in), contiguous, target :: samples(:, :)
    real(c_double), allocatable, intent(out) :: predictions(:)
    integer, intent(out), optional :: status
    allocate (predictions(size(samples, 2, c_size_t)))
    call conclude(dunlin_predict(self%handle, floats, c_loc(samples), size(samples, 2, c_size_t), &
                                 size(samples, 1, c_size_t), predictions), status)
  end subroutine

  subroutine predict_double(self, samples, predictions, status)
    class(dunlin_solver), intent(in) :: self
    real(c_double), intent(in), contiguous, target :: samples(:, :)
    real(c_double), allocatable, intent(out) :: predictions(:)
    integer, intent(out), optional :: status
    allocate (predictions(size(samples, 2, c_size_t)))
    call conclude(dunlin_predict(self%handle, doubles, c_loc(samples), size(samples, 2, c_size_t), &
                                 size(samples, 1, c_size_t), predictions), status)
  end subroutine

  subroutine get_metric(self, name, value, status)
    class(dunlin_solver), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(out) :: value
    integer, intent(out), optional :: status
    value = 0
    call conclude(dunlin_solver_metric(self%handle, c_text(name), value), status)
  end subroutine

  subroutine get_matrix(self, name, values, status)
    class(dunlin_solver), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), allocatable, intent(out) :: values(:, :)
    integer, intent(out), optional :: status
    real(c_double), pointer :: stored(:, :)
    type(c_ptr) :: address
    integer(c_size_t) :: rows, columns
    integer(c_int) :: code
    code = dunlin_solver_array(self%handle, c_text(name), address, rows, columns)
    call conclude(code, status)
    if (code /= dunlin_ok) return
    allocate (values(columns, rows))
    if (columns == 0) return
    call c_f_pointer(address, stored, [columns, rows])
    values = stored
  end subroutine

  subroutine get_vector(self, name, values, status)
    class(dunlin_solver), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: status
    real(c_double), allocatable :: matrix(:, :)
    call self%get(name, matrix, status)
    if (allocated(matrix)) values = reshape(matrix, [size(matrix)])
  end subroutine

  subroutine destroy_solver(self)
    class(dunlin_solver), intent(inout) :: self
    call dunlin_solver_destroy(self%handle)
    if (associated(self%own)) deallocate (self%own)
    if (associated(self%told)) deallocate (self%told)
  end subroutine

end module
