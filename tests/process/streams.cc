// C++ file streams of every kind hold lines when PE 0 ends the job. PE 2 goes on writing.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <memory>
#include <shmem.h>
#include <unistd.h>
#include <vector>

static std::ofstream global;

static std::string name(const char *kind)
{
    return "file." + std::to_string(shmem_my_pe()) + "." + kind;
}

template <class Stream> static void write_lines(Stream &stream, long count = 1000)
{
    for (long line = 0; line < count; line++)
        stream << std::setw(15) << std::setfill(stream.widen('0')) << line << '\n';
}

int main()
{
    std::ios::sync_with_stdio(false);
    shmem_init();
    global.open(name("global"));
    std::ofstream local(name("local"));
    std::wofstream wide(name("wide"));
    auto on_heap = std::make_unique<std::fstream>(name("heap"), std::ios::out);
    std::vector<std::ofstream> moved;
    moved.emplace_back(name("moved"));
    write_lines(moved[0]);
    moved.resize(10);
    {
        std::ofstream closed(name("closed"));
        write_lines(closed);
    }
    write_lines(global);
    write_lines(local);
    write_lines(wide);
    write_lines(*on_heap);
    std::cout << "printed\n";
    std::ofstream busy;
    if (shmem_my_pe() == 2)
        busy.open(name("prints"));
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        usleep(20000);
        shmem_global_exit(0);
    }
    if (shmem_my_pe() == 2)
        write_lines(busy, 1L << 40);
    shmem_barrier_all();
}
