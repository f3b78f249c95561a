! Older programs make undeclared names REAL*8.
program undeclared_double
  implicit real(8) (a-h, o-z)
  include 'shmem.fh'
  call shmem_init()
  me = shmem_my_pe()
  n = shmem_n_pes()
  if (me == n - 1) print '(a,i0,a,i0)', 'PE ', me, ' of ', n
  call shmem_finalize()
end program
