! Collectives that move data, on the odd PEs. The words are judged 32 bits at a time.
program collectives
  use expecting
  implicit none
  external shmem_broadcast4, shmem_broadcast8, shmem_broadcast32, shmem_broadcast64
  external shmem_collect4, shmem_collect8, shmem_collect32, shmem_collect64
  external shmem_fcollect4, shmem_fcollect8, shmem_fcollect32, shmem_fcollect64
  external shmem_alltoall32, shmem_alltoall64, shmem_alltoalls32, shmem_alltoalls64
  integer(8) :: aligned
  integer :: source(200), dest(200), first, psync(SHMEM_SYNC_SIZE), last
  common /arrays/ aligned, source, dest, first, psync, last
  integer, save :: bsync(SHMEM_BARRIER_SYNC_SIZE) = SHMEM_SYNC_VALUE
  integer :: members, rank, i, j, k

  psync = SHMEM_SYNC_VALUE
  first = 1
  last = 2
  call start()
  members = npes / 2
  rank = me / 2
  source = [(word(rank, i), i = 1, size(source))]
  dest = -1

  if (mod(me, 2) == 1) then
    call meet()
    call broadcast(shmem_broadcast4, 1)
    call broadcast(shmem_broadcast32, 1)
    call broadcast(shmem_broadcast8, 2)
    call broadcast(shmem_broadcast64, 2)
    call collect(shmem_collect4, 1, 1)
    call collect(shmem_collect32, 1, 1)
    call collect(shmem_collect8, 2, 1)
    call collect(shmem_collect64, 2, 1)
    call collect(shmem_fcollect4, 1, 0)
    call collect(shmem_fcollect32, 1, 0)
    call collect(shmem_fcollect8, 2, 0)
    call collect(shmem_fcollect64, 2, 0)
    call alltoall(shmem_alltoall32, shmem_alltoalls32, 1)
    call alltoall(shmem_alltoall64, shmem_alltoalls64, 2)
  end if
  call shmem_barrier_all()
  call expect('pSync is restored', all(psync == SHMEM_SYNC_VALUE))
  call expect('pSync is large enough', first == 1 .and. last == 2)
  call shmem_finalize()

contains
  integer function word(rank, i)
    integer, intent(in) :: rank, i
    word = rank * 1000 + i
  end function

  subroutine meet()
    call shmem_barrier(1, 1, members, bsync)
  end subroutine

  subroutine judge(what, expected)
    character(*), intent(in) :: what
    integer, intent(in) :: expected(:)
    call expect(what, all(dest(:size(expected)) == expected) .and. all(dest(size(expected) + 1:) == -1))
    dest = -1
    call meet()
  end subroutine

  subroutine broadcast(routine, words)
    external routine
    integer, intent(in) :: words
    call routine(dest, source, 3, members - 1, 1, 1, members, psync)
    call judge('broadcast', [(word(members - 1, i), i = 1, merge(0, 3 * words, rank == members - 1))])
  end subroutine

  subroutine collect(routine, words, growth)
    external routine
    integer, intent(in) :: words, growth
    call routine(dest, source, 2 + growth * rank, 1, 1, members, psync)
    call judge('collect', [((word(j, i), i = 1, (2 + growth * j) * words), j = 0, members - 1)])
  end subroutine

  subroutine alltoall(plain, strided, words)
    external plain, strided
    integer, intent(in) :: words
    call plain(dest, source, 2, 1, 1, members, psync)
    call judge('alltoall', [((word(j, rank * 2 * words + i), i = 1, 2 * words), j = 0, members - 1)])
    call strided(dest, source, 2, 3, 1, 1, 1, members, psync)
    call judge('alltoalls', [((word(j, rank * 3 * words + i), i = 1, words), (-1, k = 1, words), &
                              j = 0, members - 1)])
  end subroutine
end program
