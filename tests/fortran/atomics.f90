! Atomics, waits and locks.
program atomics
  use expecting
  implicit none
  integer(8), parameter :: big = 2_8**40
  integer(4) :: i4, flag4, lock, guard, total
  integer(8) :: i8, flag8
  real(4) :: r4
  real(8) :: r8
  common /words/ i8, flag8, r8, i4, flag4, r4, lock, guard, total
  integer(4) :: shmem_int4_fetch, shmem_int4_swap, shmem_int4_cswap, shmem_int4_finc, shmem_int4_fadd
  integer(8) :: shmem_int8_fetch, shmem_int8_swap, shmem_int8_cswap, shmem_int8_finc, shmem_int8_fadd
  real(4) :: shmem_real4_fetch, shmem_real4_swap
  real(8) :: shmem_real8_fetch, shmem_real8_swap
  integer :: shmem_swap, shmem_test_lock, round, seen

  call start()

  call shmem_int4_set(i4, -5, right)
  call expect('int4 swap', shmem_int4_swap(i4, 10, right) == -5)
  call expect('int4 cswap that fails', shmem_int4_cswap(i4, 11, 99, right) == 10)
  call expect('int4 cswap', shmem_int4_cswap(i4, 10, 20, right) == 10)
  call expect('int4 finc', shmem_int4_finc(i4, right) == 20)
  call expect('int4 fadd', shmem_int4_fadd(i4, -30, right) == 21)
  call shmem_int4_inc(i4, right)
  call shmem_int4_add(i4, 100, right)
  call expect('swap', shmem_swap(i4, me, right) == 92)
  call expect('int4 fetch', shmem_int4_fetch(i4, right) == me)

  call shmem_int8_set(i8, -big, right)
  call expect('int8 swap', shmem_int8_swap(i8, big, right) == -big)
  call expect('int8 cswap that fails', shmem_int8_cswap(i8, 0_8, 99_8, right) == big)
  call expect('int8 cswap', shmem_int8_cswap(i8, big, 2 * big, right) == big)
  call expect('int8 finc', shmem_int8_finc(i8, right) == 2 * big)
  call expect('int8 fadd', shmem_int8_fadd(i8, big, right) == 2 * big + 1)
  call shmem_int8_inc(i8, right)
  call shmem_int8_add(i8, big, right)
  call expect('int8 fetch', shmem_int8_fetch(i8, right) == 4 * big + 2)

  call shmem_real4_set(r4, 1.5, right)
  call expect('real4 swap', shmem_real4_swap(r4, 2.25, right) == 1.5)
  call expect('real4 fetch', shmem_real4_fetch(r4, right) == 2.25)
  call shmem_real8_set(r8, 1d300, right)
  call expect('real8 swap', shmem_real8_swap(r8, 0.1d0, right) == 1d300)
  call expect('real8 fetch', shmem_real8_fetch(r8, right) == 0.1d0)

  call shmem_fence()
  call shmem_int4_set(flag4, -1, right)
  call shmem_int4_wait(flag4, 0)
  call expect('the fence', i4 == left)
  call shmem_int4_wait_until(flag4, SHMEM_CMP_LT, 0)
  call shmem_wait(flag4, 0)
  call shmem_wait_until(flag4, SHMEM_CMP_EQ, -1)
  call shmem_int8_set(flag8, big, right)
  call shmem_int8_wait(flag8, 0_8)
  call shmem_int8_wait_until(flag8, SHMEM_CMP_GE, big)

  guard = 12345 ! the word after the lock
  call shmem_barrier_all()
  do round = 1, 20
    call shmem_set_lock(lock)
    call shmem_integer_get(seen, total, 1, 0)
    call shmem_integer_put(total, seen + 1, 1, 0)
    call shmem_quiet()
    call shmem_clear_lock(lock)
  end do
  call shmem_barrier_all()
  if (me == 0) call expect('no lost update', total == 20 * npes)
  if (me == 0) call expect('a free lock', shmem_test_lock(lock) == 0)
  call shmem_barrier_all()
  if (me /= 0) call expect('a held lock', shmem_test_lock(lock) == 1)
  call shmem_barrier_all()
  if (me == 0) call shmem_clear_lock(lock)
  call expect('a lock is one word', guard == 12345)
  call shmem_finalize()
end program
