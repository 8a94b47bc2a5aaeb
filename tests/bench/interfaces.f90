! The Fortran loop of interfaces.cpp.
subroutine fortran_steps(handle, x, g, size, steps) bind(c)
  use, intrinsic :: iso_c_binding
  use dunlin
  implicit none
  type(c_ptr), value :: handle
  integer(c_int), value :: size, steps
  real(c_double), intent(inout) :: x(size)
  real(c_double), intent(in) :: g(size)
  type(dunlin_stepper), save :: stepper
  integer :: k
  if (steps == 0) call stepper%create(dunlin_agent(handle))
  do k = 1, steps
    call stepper%step(x, g, 1e-6_c_double)
  end do
end subroutine
