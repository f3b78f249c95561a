/* Under legacy.ld, main is in DRAM, which the start-up code's short call and 16-bit addresses
 * cannot reach. */

/* NOLINTBEGIN(bugprone-reserved-identifier): ld's --wrap=main gives these names */
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);

int __wrap_main(int argc, char **argv)
{
    int (*far)(int, char **);
    __asm__("mov %0, %%low(%1)\nmovt %0, %%high(%1)" : "=r"(far) : "i"(__real_main));
    return far(argc, argv);
}
/* NOLINTEND(bugprone-reserved-identifier) */
