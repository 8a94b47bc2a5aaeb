! Steps of a method inside the caller's loop. Arrays may have any rank.
module dunlin_steppers
  use dunlin_agents, only: dunlin_agent
  use dunlin_bindings
  use dunlin_callbacks
  implicit none
  private

  type, public :: dunlin_stepper
    type(c_ptr), private :: handle = c_null_ptr
    type(callbacks), pointer, private :: own => null()
  contains
    procedure, private :: step_float, step_double, step_with_float, step_with_double
    procedure :: create => create_stepper
    procedure :: set_phi
    generic :: step => step_float, step_double
    generic :: step_with => step_with_float, step_with_double
    procedure :: advance => advance_stepper
    procedure :: finish => finish_stepper
    procedure :: destroy => destroy_stepper
  end type

contains

  subroutine create_stepper(self, agent, options, status)
    class(dunlin_stepper), intent(inout) :: self
    type(dunlin_agent), intent(in) :: agent
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call self%destroy()
    call conclude(dunlin_stepper_create(agent%handle, c_text(options), self%handle), status)
  end subroutine

  subroutine set_phi(self, phi, status)
    class(dunlin_stepper), intent(inout) :: self
    procedure(dunlin_phi) :: phi
    integer, intent(out), optional :: status
    if (.not. associated(self%own)) allocate (self%own)
    self%own%phi => phi
    call conclude(dunlin_stepper_set_phi(self%handle, c_funloc(call_phi), c_loc(self%own)), status)
  end subroutine

  ! A g of another size goes as null, which all ranks then refuse together.
  subroutine step_float(self, x, g, step_size, status)
    class(dunlin_stepper), intent(in) :: self
    real(c_float), intent(inout), contiguous, target :: x(..)
    real(c_float), intent(in), contiguous, target :: g(..)
    real(c_double), intent(in) :: step_size
    integer, intent(out), optional :: status
    integer(c_size_t) :: n
    n = size(x, kind=c_size_t)
    call conclude(dunlin_step(self%handle, floats, c_loc(x), &
                              merge(c_loc(g), c_null_ptr, size(g, kind=c_size_t) == n), n, &
                              step_size), status)
  end subroutine

  subroutine step_double(self, x, g, step_size, status)
    class(dunlin_stepper), intent(in) :: self
    real(c_double), intent(inout), contiguous, target :: x(..)
    real(c_double), intent(in), contiguous, target :: g(..)
    real(c_double), intent(in) :: step_size
    integer, intent(out), optional :: status
    integer(c_size_t) :: n
    n = size(x, kind=c_size_t)
    call conclude(dunlin_step(self%handle, doubles, c_loc(x), &
                              merge(c_loc(g), c_null_ptr, size(g, kind=c_size_t) == n), n, &
                              step_size), status)
  end subroutine

  subroutine step_with_float(self, x, subgradient, step_size, status)
    class(dunlin_stepper), intent(in) :: self
    real(c_float), intent(inout), contiguous, target :: x(..)
    procedure(dunlin_subgradient_float) :: subgradient
    real(c_double), intent(in) :: step_size
    integer, intent(out), optional :: status
    type(callbacks), target :: own
    own%size = size(x, kind=c_size_t)
    own%of_floats => subgradient
    call conclude(dunlin_step_with(self%handle, floats, c_loc(x), own%size, &
                                   c_funloc(call_with_floats), c_loc(own), step_size), status)
  end subroutine

  subroutine step_with_double(self, x, subgradient, step_size, status)
    class(dunlin_stepper), intent(in) :: self
    real(c_double), intent(inout), contiguous, target :: x(..)
    procedure(dunlin_subgradient_double) :: subgradient
    real(c_double), intent(in) :: step_size
    integer, intent(out), optional :: status
    type(callbacks), target :: own
    own%size = size(x, kind=c_size_t)
    own%of_doubles => subgradient
    call conclude(dunlin_step_with(self%handle, doubles, c_loc(x), own%size, &
                                   c_funloc(call_with_doubles), c_loc(own), step_size), status)
  end subroutine

  subroutine advance_stepper(self, status)
    class(dunlin_stepper), intent(in) :: self
    integer, intent(out), optional :: status
    call conclude(dunlin_stepper_advance(self%handle), status)
  end subroutine

  subroutine finish_stepper(self, status)
    class(dunlin_stepper), intent(in) :: self
    integer, intent(out), optional :: status
    call conclude(dunlin_stepper_finish(self%handle), status)
  end subroutine

  subroutine destroy_stepper(self)
    class(dunlin_stepper), intent(inout) :: self
    call dunlin_stepper_destroy(self%handle)
    if (associated(self%own)) deallocate (self%own)
  end subroutine

end module
