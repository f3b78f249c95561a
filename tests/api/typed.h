/*
 * A typed test is written for one TYPE, whose routines are shmem_<NAME>put and so on, and which is
 * in the specification's tables named by SETS. By itself it tests int; typed.sh makes one program
 * of a copy for each type.
 */
#ifndef TESTS_API_TYPED_H
#define TESTS_API_TYPED_H

#include "tests/api/job.h"

#define RMA 0x001
#define ATOMIC 0x002
#define ATOMIC_BITWISE 0x004
#define ATOMIC_EXTENDED 0x008
#define REDUCE_BITWISE 0x010
#define COMPLEX 0x020
#define OLD_INTEGER 0x040
#define OLD_REDUCE 0x080
#define SHORT_WAIT 0x100
#define SIZED 0x200 /* untyped: NAME is empty, and BITS follows the verb */
#define MEM 0x400

#ifndef TYPE
#define TYPE int
#define NAME int_
#define BITS
#define SETS (RMA | ATOMIC | ATOMIC_EXTENDED | OLD_INTEGER | OLD_REDUCE)
#endif

#define PASTE(a, b, c, d, e) a##b##c##d##e
#define JOIN(a, b, c, d, e) PASTE(a, b, c, d, e)
#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

/* TYPED(put, _nbi) is shmem_int_put_nbi or shmem_put32_nbi. */
#define TYPED(verb, suffix) JOIN(shmem_, NAME, verb, BITS, suffix)
#define TYPED_CTX(verb, suffix) JOIN(shmem_ctx_, NAME, verb, BITS, suffix)

/* Calls a routine in the form in use. CALL is for those that take no context. */
#define CALL(verb, ...) (generic ? GENERIC(verb, , __VA_ARGS__) : TYPED(verb, )(__VA_ARGS__))
#define CALL_CTX(verb, suffix, ...)                                                                \
    (generic ? (with_ctx ? GENERIC_CTX(verb, suffix, ctx, __VA_ARGS__)                             \
                         : GENERIC(verb, suffix, __VA_ARGS__))                                     \
             : (with_ctx ? TYPED_CTX(verb, suffix)(ctx, __VA_ARGS__)                               \
                         : TYPED(verb, suffix)(__VA_ARGS__)))

#define EXPECT_SAME(actual, expected) expect_same(__FILE__, __LINE__, actual, expected)

#endif
