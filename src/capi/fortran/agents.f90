! An agent, and averaging. Arrays may have any rank.
module dunlin_agents
  use mpi_f08, only: MPI_Comm
  use dunlin_bindings
  implicit none
  private

  !> One rank's place in the graph. `handle` is its dunlin_agent* in C.
  type, public :: dunlin_agent
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure, private :: create_on_integer, create_on_f08, average_float, average_double
    generic :: create => create_on_integer, create_on_f08
    generic :: average => average_float, average_double
    procedure :: destroy => destroy_agent
  end type

  type, public :: dunlin_averager
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure, private :: mix_float, mix_double
    procedure :: create => create_averager
    generic :: mix => mix_float, mix_double
    procedure :: finish => finish_averager
    procedure :: destroy => destroy_averager
  end type

contains

  subroutine create_on_integer(self, comm, options, neighbours, status)
    class(dunlin_agent), intent(inout) :: self
    integer, intent(in) :: comm
    character(*), intent(in), optional :: options
    integer, intent(in), optional :: neighbours(:)
    integer, intent(out), optional :: status
    integer(c_int), allocatable :: ranks(:)
    integer(c_int) :: count
    call self%destroy()
    allocate (ranks(0))
    if (present(neighbours)) ranks = neighbours
    count = merge(size(ranks), -1, present(neighbours))
    call conclude(dunlin_agent_create_fortran(int(comm, c_int), c_text(options), ranks, count, &
                                              self%handle), status)
  end subroutine

  subroutine create_on_f08(self, comm, options, neighbours, status)
    class(dunlin_agent), intent(inout) :: self
    type(MPI_Comm), intent(in) :: comm
    character(*), intent(in), optional :: options
    integer, intent(in), optional :: neighbours(:)
    integer, intent(out), optional :: status
    call self%create(comm%MPI_VAL, options, neighbours, status)
  end subroutine

  subroutine average_float(self, x, status)
    class(dunlin_agent), intent(in) :: self
    real(c_float), intent(inout), contiguous, target :: x(..)
    integer, intent(out), optional :: status
    call conclude(dunlin_average(self%handle, floats, c_loc(x), size(x, kind=c_size_t)), status)
  end subroutine

  subroutine average_double(self, x, status)
    class(dunlin_agent), intent(in) :: self
    real(c_double), intent(inout), contiguous, target :: x(..)
    integer, intent(out), optional :: status
    call conclude(dunlin_average(self%handle, doubles, c_loc(x), size(x, kind=c_size_t)), status)
  end subroutine

  subroutine destroy_agent(self)
    class(dunlin_agent), intent(inout) :: self
    call dunlin_agent_destroy(self%handle)
  end subroutine

  subroutine create_averager(self, agent, options, status)
    class(dunlin_averager), intent(inout) :: self
    type(dunlin_agent), intent(in) :: agent
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call self%destroy()
    call conclude(dunlin_averager_create(agent%handle, c_text(options), self%handle), status)
  end subroutine

  subroutine mix_float(self, x, status)
    class(dunlin_averager), intent(in) :: self
    real(c_float), intent(inout), contiguous, target :: x(..)
    integer, intent(out), optional :: status
    call conclude(dunlin_mix(self%handle, floats, c_loc(x), size(x, kind=c_size_t)), status)
  end subroutine

  subroutine mix_double(self, x, status)
    class(dunlin_averager), intent(in) :: self
    real(c_double), intent(inout), contiguous, target :: x(..)
    integer, intent(out), optional :: status
    call conclude(dunlin_mix(self%handle, doubles, c_loc(x), size(x, kind=c_size_t)), status)
  end subroutine

  subroutine finish_averager(self, status)
    class(dunlin_averager), intent(in) :: self
    integer, intent(out), optional :: status
    call conclude(dunlin_averager_finish(self%handle), status)
  end subroutine

  subroutine destroy_averager(self)
    class(dunlin_averager), intent(inout) :: self
    call dunlin_averager_destroy(self%handle)
  end subroutine

end module
