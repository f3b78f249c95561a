! PE 1 prints an array that PE 0 is putting, unless an argument asks for a barrier.
module exchange
  integer :: values(4) = 0
contains
  subroutine send(ones)
    integer :: ones(4)
    call shmem_integer_put(values, ones, 4, 1)
  end subroutine
end module

program early
  use exchange
  integer :: ones(4), shmem_my_pe
  call shmem_init()
  ones = 1
  if (shmem_my_pe() == 0) call send(ones)
  if (command_argument_count() > 0) call shmem_barrier_all()
  if (shmem_my_pe() == 1) print *, values
  call shmem_finalize()
end program
