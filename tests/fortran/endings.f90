! Every PE writes to standard output and to a file; then one ends the job as the argument says.
program endings
  implicit none
  include 'shmem.fh'
  integer :: shmem_my_pe, shmem_n_pes, shmem_int4_fetch, me, code, block(*)
  pointer (at_block, block)
  integer, save :: flag
  character(20) :: how, name

  call get_command_argument(1, how)
  call shmem_init()
  me = shmem_my_pe()
  call shpalloc(at_block, 4, code, 1) ! allocation
  write (name, '(a, i0)') 'file', me
  open (10, file=name)
  write (10, '(a, i0)') 'saved by ', me
  print '(a, i0)', 'printed by ', me
  call shmem_barrier_all()

  if (me == shmem_n_pes() / 2) then
    select case (how)
    case ('exit')
      call shmem_global_exit(3)
    case ('stop')
      error stop 4
    case ('crash')
      at_block = 8
      block(1) = 1 ! crash
    case ('misuse')
      call shmem_put4(code, me, 1, 0) ! misuse
    case ('printing')
      print *, shmem_int4_fetch(flag, 99) ! printing
    case ('deadlock')
      call shmem_int4_wait_until(flag, SHMEM_CMP_EQ, 1) ! deadlock
    case ('overrun')
      call shmemx_set_name(block, 'halo    ')
      call shmem_integer_get(me, block(5), 1, 0) ! overrun
    case ('abort')
      call shpalloc(at_block, 0, code, 1) ! abort
    end select
  end if
  call shmem_barrier_all() ! barrier
  call shmem_finalize()
end program
