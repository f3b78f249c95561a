! Undeclared, shmem_my_pe and shmem_n_pes are REAL.
program undeclared
  include 'shmem.fh'
  call shmem_init()
  me = shmem_my_pe()
  n = shmem_n_pes()
  if (shmem_my_pe() == n - 1) print '(a,i0,a,i0)', 'PE ', me, ' of ', n
  call shmem_finalize()
end program
