! Fortran units hold lines when PE 0 ends the job. PE 1 waits, PE 2 reads and PE 3 goes on writing.
program units
  implicit none
  integer :: shmem_my_pe, me, new, line
  character(20) :: name

  call shmem_init()
  me = shmem_my_pe()
  write (name, '(a, i0, a)') 'file.', me, '.'
  open (10, file=trim(name)//'numbered')
  open (newunit=new, file=trim(name)//'newunit')
  do line = 0, 999
    write (10, '(i15.15)') line
    write (new, '(i15.15)') line
  end do
  if (me == 2) open (7, file='fifo')
  if (me == 3) open (11, file=trim(name)//'prints')
  write (name, *) me ! an internal unit leaves a closed one behind, among those of NEWUNIT
  call shmem_barrier_all()

  if (me == 0) then
    call execute_command_line('sleep 0.05')
    call shmem_global_exit(0)
  end if
  if (me == 2) read (7, *) line
  do line = 0, merge(huge(line) - 1, -1, me == 3)
    write (11, '(i15.15)') line
  end do
  call shmem_barrier_all()
end program
