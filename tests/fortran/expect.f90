! Assertions, and a PE's place in the ring.
module expecting
  implicit none
  include 'shmem.fh'
  integer :: me, npes, left, right
contains
  subroutine start()
    integer :: shmem_my_pe, shmem_n_pes
    call shmem_init()
    me = shmem_my_pe()
    npes = shmem_n_pes()
    left = modulo(me - 1, npes)
    right = modulo(me + 1, npes)
  end subroutine

  subroutine expect(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    if (holds) return
    write (0, '(a, i0, 2a)') 'PE ', me, ': wrong: ', what
    call shmem_global_exit(1)
  end subroutine
end module
