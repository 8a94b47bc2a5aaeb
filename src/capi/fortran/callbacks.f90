! A user's procedures, and the functions through which C calls them. Each gets `status` as 0, and
! sets another value to fail the run on all ranks.
module dunlin_callbacks
  use, intrinsic :: iso_c_binding
  implicit none

  abstract interface
    !> Adds a subgradient at x to g, which comes as zeros, and may set the value at x.
    subroutine dunlin_subgradient_float(x, g, value, step, status)
      import
      real(c_float), intent(in) :: x(:)
      real(c_float), intent(inout) :: g(:)
      real(c_double), intent(inout) :: value
      integer(c_int64_t), intent(in) :: step
      integer, intent(inout) :: status
    end subroutine
    subroutine dunlin_subgradient_double(x, g, value, step, status)
      import
      real(c_double), intent(in) :: x(:)
      real(c_double), intent(inout) :: g(:)
      real(c_double), intent(inout) :: value
      integer(c_int64_t), intent(in) :: step
      integer, intent(inout) :: status
    end subroutine
    !> Replaces each element y by a subgradient of phi at y.
    subroutine dunlin_phi(y, status)
      import
      real(c_double), intent(inout) :: y(:)
      integer, intent(inout) :: status
    end subroutine
    !> One sample's loss, and its slope. A class is the index of its output, less 1.
    subroutine dunlin_loss(outputs, target, value, slope, status)
      import
      real(c_double), intent(in) :: outputs(:), target
      real(c_double), intent(out) :: value, slope(:)
      integer, intent(inout) :: status
    end subroutine
  end interface

  !> What C's pointer `user` points to.
  type :: callbacks
    integer(c_size_t) :: size = 0
    procedure(dunlin_subgradient_float), pointer, nopass :: of_floats => null()
    procedure(dunlin_subgradient_double), pointer, nopass :: of_doubles => null()
    procedure(dunlin_phi), pointer, nopass :: phi => null()
    procedure(dunlin_loss), pointer, nopass :: loss => null()
  end type

contains

  integer(c_int) function call_with_floats(x, g, value, step, user) bind(c, name='')
    real(c_float), intent(in) :: x(*)
    real(c_float), intent(inout) :: g(*)
    real(c_double), intent(inout) :: value
    integer(c_int64_t), value :: step
    type(c_ptr), value :: user
    type(callbacks), pointer :: own
    integer :: status
    call c_f_pointer(user, own)
    status = 0
    call own%of_floats(x(:own%size), g(:own%size), value, step, status)
    call_with_floats = status
  end function

  integer(c_int) function call_with_doubles(x, g, value, step, user) bind(c, name='')
    real(c_double), intent(in) :: x(*)
    real(c_double), intent(inout) :: g(*)
    real(c_double), intent(inout) :: value
    integer(c_int64_t), value :: step
    type(c_ptr), value :: user
    type(callbacks), pointer :: own
    integer :: status
    call c_f_pointer(user, own)
    status = 0
    call own%of_doubles(x(:own%size), g(:own%size), value, step, status)
    call_with_doubles = status
  end function

  integer(c_int) function call_phi(y, count, user) bind(c, name='')
    integer(c_size_t), value :: count
    real(c_double), intent(inout) :: y(count)
    type(c_ptr), value :: user
    type(callbacks), pointer :: own
    integer :: status
    call c_f_pointer(user, own)
    status = 0
    call own%phi(y, status)
    call_phi = status
  end function

  integer(c_int) function call_loss(outputs, count, target, value, slope, user) bind(c, name='')
    integer(c_size_t), value :: count
    real(c_double), intent(in) :: outputs(count)
    real(c_double), value :: target
    real(c_double), intent(out) :: value, slope(count)
    type(c_ptr), value :: user
    type(callbacks), pointer :: own
    integer :: status
    call c_f_pointer(user, own)
    status = 0
    call own%loss(outputs, target, value, slope, status)
    call_loss = status
  end function

end module
