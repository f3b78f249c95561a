# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.13)
project(tickets C)

find_package(Epimesh 0.1 REQUIRED)

add_executable(tickets tickets.c)
target_link_libraries(tickets PRIVATE Epimesh::shmem)

enable_testing()
foreach(pes 1 4 16)
  add_test(NAME tickets_${pes}
           COMMAND Epimesh::oshrun -np ${pes} --timeout 60 $<TARGET_FILE:tickets>)
endforeach()
