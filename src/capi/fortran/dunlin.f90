!> Dunlin for Fortran 2018. Each procedure is the function of that name in dunlin.h. It takes an
!> optional `status`, without which a failure ends the program with its message.
module dunlin
  use dunlin_agents
  use dunlin_bindings, only: dunlin_last_error, dunlin_ok, dunlin_failed, dunlin_bad_input, &
                             dunlin_diverged, dunlin_stopped, dunlin_regression, dunlin_classes
  use dunlin_callbacks, only: dunlin_subgradient_float, dunlin_subgradient_double, dunlin_phi, &
                              dunlin_loss
  use dunlin_solvers
  use dunlin_steppers
  implicit none
end module
