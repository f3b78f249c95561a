! Every put and get, on bytes: each must move the right ones, and no others.
program transfers
  use expecting
  implicit none
  integer, parameter :: room = 256
  integer(1), save :: source(room), dest(room)
  integer(1) :: expected(room)
  integer :: i

#define PLAIN(routine, width, from, to) call prepare(width, 1, 1, from); call routine(dest, source, 3, to); call judge("routine")
#define STRIDED(routine, width, from, to) call prepare(width, 2, 3, from); call routine(dest, source, 2, 3, 3, to); call judge("routine")
#define CONTIGUOUS(type, size, width) PLAIN(shmem_/**/type/**/put/**/size, width, left, right); PLAIN(shmem_/**/type/**/get/**/size, width, right, right); PLAIN(shmem_/**/type/**/put/**/size/**/_nbi, width, left, right); PLAIN(shmem_/**/type/**/get/**/size/**/_nbi, width, right, right)
#define BOTH(type, size, width) CONTIGUOUS(type,size, width); STRIDED(shmem_/**/type/**/iput/**/size, width, left, right); STRIDED(shmem_/**/type/**/iget/**/size, width, right, right)

  call start()
  source = [(pattern(me, i), i = 1, room)]
  CONTIGUOUS(character_,, storage_size('a') / 8)
  CONTIGUOUS(,mem, 1)
  BOTH(complex_,, storage_size((0.0, 0.0)) / 8)
  BOTH(double_,, storage_size(0d0) / 8)
  BOTH(integer_,, storage_size(0) / 8)
  BOTH(logical_,, storage_size(.true.) / 8)
  BOTH(real_,, storage_size(0.0) / 8)
  BOTH(,, 8)
  BOTH(,4, 4)
  BOTH(,8, 8)
  BOTH(,32, 4)
  BOTH(,64, 8)
  BOTH(,128, 16)

  ! A COMPLEX needs only the alignment of a REAL.
  call shmem_complex_put(dest(5), source(5), 1, right)
  call shmem_barrier_all()
  call expect('a COMPLEX at 4 bytes', all(dest(5:12) == [(pattern(left, i), i = 5, 12)]))
  call shmem_finalize()

contains
  integer(1) function pattern(pe, i)
    integer, intent(in) :: pe, i
    pattern = int(1 + modulo(pe * 37 + i, 127), 1)
  end function

  subroutine prepare(width, dst, sst, from)
    integer, intent(in) :: width, dst, sst, from
    integer :: element, byte
    dest = 0
    expected = 0
    do element = 0, 2
      do byte = 1, width
        expected(element * dst * width + byte) = pattern(from, element * sst * width + byte)
      end do
    end do
    call shmem_barrier_all()
  end subroutine

  subroutine judge(routine)
    character(*), intent(in) :: routine
    call shmem_barrier_all()
    call expect(routine, all(dest == expected))
    call shmem_barrier_all()
  end subroutine
end program
