! shpalloc, shpclmove, shpdeallc and shmem_ptr, and each of their error codes.
program heap
  use expecting
  implicit none
  integer :: block(*), other(*), remote(*), code, i
  pointer (at_block, block), (at_other, other), (at_remote, remote)
  integer(8) :: before
  integer, save :: global
  integer :: shmemx_get_name
  character(100) :: name

  call start()
  call shpalloc(at_block, 100, code, 1)
  call expect('shpalloc', code == 0)
  call shpalloc(at_other, 1, code, 1)
  block(:100) = [(me * 1000 + i, i = 1, 100)]
  call shmem_barrier_all()
  at_remote = shmem_ptr(block, right)
  call expect('shmem_ptr', remote(100) == right * 1000 + 100)
  call expect('a block is accessible', shmem_addr_accessible(block, right))
  call expect('so is SAVE data', shmem_addr_accessible(global, right))
  call expect('the stack is not', .not. shmem_addr_accessible(code, right))

  name = 'left halo'
  call shmemx_set_name(block, name)
  name = repeat('x', 100)
  call expect('a label', shmemx_get_name(block, name) == 0)
  call expect('is padded', name == 'left halo')
  name = repeat('x', 100)
  code = shmemx_get_name(block, name(:3))
  call expect('or cut', name == 'lef' // repeat('x', 97))
  call shmemx_set_name(other, name)
  code = shmemx_get_name(other, name)
  call expect('a long label is cut', name == 'lef' // repeat('x', 60))
  call expect('a global has none', shmemx_get_name(global, name) /= 0)
  call expect('and reads as blank', name == '')

  before = at_block
  call shpclmove(at_block, 50, code, 1)
  call expect('shrinking in place', code == 0 .and. at_block == before)
  call shpclmove(at_block, 5000, code, 1)
  call expect('growing past a neighbour', code == 1 .and. at_block /= before)
  call expect('the contents move', all(block(:50) == [(me * 1000 + i, i = 1, 50)]))
  call shmem_integer_put(block(5000), me, 1, right)
  call shmem_barrier_all()
  call expect('the last word', block(5000) == left)

  before = at_block
  call shpclmove(at_block, 0, code, 0)
  call expect('shpclmove: no length', code == -1)
  call shpclmove(at_block, huge(0), code, 0)
  call expect('shpclmove: no room', code == -2 .and. at_block == before .and. block(5000) == left)
  call shpalloc(at_remote, -1, code, 0)
  call expect('shpalloc: no length', code == -1)
  call shpalloc(at_remote, huge(0), code, 0)
  call expect('shpalloc: no room', code == -2)

  call shpdeallc(at_other, code, 1)
  call expect('shpdeallc', code == 0)
  call refused(loc(global), -3)
  call refused(at_other, -4)
  call refused(at_block + 4, -5)
  call shpdeallc(at_block, code, 1)
  call shmem_finalize()

contains
  subroutine refused(address, expected)
    integer(8), value :: address
    integer, intent(in) :: expected
    call shpclmove(address, 1, code, 0)
    call expect('shpclmove: a bad address', code == expected)
    call shpdeallc(address, code, 0)
    call expect('shpdeallc: a bad address', code == expected)
  end subroutine
end program
