! Integrates 4 / (1 + x**2) from 0 to 1, each PE taking every npes-th strip.
!
!   oshfort -o pi pi.f90 && oshrun -np 16 ./pi
program pi
  implicit none
  include 'shmem.fh'
  integer, parameter :: strips = 100000
  integer :: shmem_my_pe, shmem_n_pes
  integer :: me, npes, i

  ! What other PEs reach must be symmetric: in COMMON, SAVEd, or from shpalloc.
  real(8), save :: part, total, work(SHMEM_REDUCE_MIN_WRKDATA_SIZE)
  integer, save :: psync(SHMEM_REDUCE_SYNC_SIZE) = SHMEM_SYNC_VALUE

  call shmem_init()
  me = shmem_my_pe()
  npes = shmem_n_pes()

  part = 0
  do i = me, strips - 1, npes
    part = part + 4 / (1 + ((i + 0.5d0) / strips)**2) / strips
  end do
  call shmem_real8_sum_to_all(total, part, 1, 0, 0, npes, work, psync)

  if (abs(total - acos(-1d0)) > 1d-9) call shmem_global_exit(1)
  if (me == 0) print '(a, f10.8)', 'pi is about ', total
  call shmem_finalize()
end program
