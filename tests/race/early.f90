! PE 1 prints an array that PE 0 is putting, unless an argument asks for a barrier.
program early
  implicit none
  include 'shmem.fh'
  integer, save :: values(4) = 0
  integer :: ones(4), shmem_my_pe
  call shmem_init()
  ones = 1
  if (shmem_my_pe() == 0) call shmem_integer_put(values, ones, 4, 1)
  if (command_argument_count() > 0) call shmem_barrier_all()
  if (shmem_my_pe() == 1) print *, values
  call shmem_finalize()
end program
