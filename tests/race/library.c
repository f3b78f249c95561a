/* A race within a shared object; with -DPROGRAM, the program that uses it. */
#include <shmem.h>

long exchange(long *word);

#ifdef PROGRAM
int main(void)
{
    shmem_init();
    exchange(shmem_calloc(1, sizeof(long)));
    shmem_finalize();
    return 0;
}
#else
long exchange(long *word)
{
    if (shmem_my_pe() == 0)
        shmem_long_p(word, 1, 1); /* RACE */
    return *word;                 /* RACE */
}
#endif
