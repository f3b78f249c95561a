! Every reduction, against Fortran's own intrinsics. Each result is exact.
program reductions
  use expecting
  implicit none
  integer, save :: psync(SHMEM_REDUCE_SYNC_SIZE) = SHMEM_SYNC_VALUE
  integer :: i, pe

#define BEGIN(type, term) block; type, save :: source(3), dest(4), work(8); type :: terms(3, 0:npes - 1); do pe = 0, npes - 1; terms(:, pe) = [(term, i = 1, 3)]; end do; source = terms(:, me)
#define TRY(routine, intrinsic) dest = 7; call shmem_barrier_all(); call routine(dest, source, 3, 0, 0, npes, work, psync); call expect("routine", all(dest(:3) == intrinsic(terms, 2)) .and. dest(4) == 7)
#define ARITHMETIC(name) TRY(shmem_/**/name/**/_sum_to_all, sum); TRY(shmem_/**/name/**/_prod_to_all, product)
#define ORDERED(name) TRY(shmem_/**/name/**/_max_to_all, maxval); TRY(shmem_/**/name/**/_min_to_all, minval)
#define BITWISE(name) TRY(shmem_/**/name/**/_and_to_all, iall); TRY(shmem_/**/name/**/_or_to_all, iany); TRY(shmem_/**/name/**/_xor_to_all, iparity)

  call start()
  BEGIN(integer(4), small(pe, i)); ARITHMETIC(int4); ORDERED(int4); BITWISE(int4); end block
  BEGIN(integer(8), small(pe, i) * merge(2_8**33, 1_8, pe == 0)); ARITHMETIC(int8); ORDERED(int8); BITWISE(int8); end block
  BEGIN(real(4), small(pe, i) / 2.0); ARITHMETIC(real4); ORDERED(real4); end block
  BEGIN(real(8), small(pe, i) / 2d0); ARITHMETIC(real8); ORDERED(real8); end block
  BEGIN(complex(4), cmplx(small(pe, i), 1)); ARITHMETIC(comp4); end block
  BEGIN(complex(8), cmplx(small(pe, i), 1, 8)); ARITHMETIC(comp8); end block
#ifdef __GFC_REAL_16__
  ! More bits than x86's long double has.
  BEGIN(real(16), small(pe, i) + merge(2.0_16**(-80), 0.0_16, pe == 0)); ARITHMETIC(real16); ORDERED(real16); end block
#endif
  call shmem_finalize()

contains
  integer function small(pe, i)
    integer, intent(in) :: pe, i
    integer, parameter :: values(0:4) = [2, -1, 3, 1, -2]
    small = values(modulo(pe * i + i, 5))
  end function
end program
