! A put may go from one member of a COMMON block into the next, but not past the block.
program common_block
  implicit none
  integer(8) :: edge(4), corner(2), spare(64), values(7)
  integer :: count
  character(8) :: argument
  common /halo/ edge, corner
  common /before/ spare
  call get_command_argument(1, argument)
  read (argument, *) count
  values = 1
  call shmem_init()
  call shmem_put8(edge, values, count, 0)
  call shmem_finalize()
end program
