# shellcheck shell=bash disable=SC2154
# Runs a typed test for many types in one program: see typed.h. The table follows the
# specification and is deliberately not the library's own.

every_count="1 2 3 7 16"

# C type : name : bits : sets
types="\
char:char_::RMA
signed char:schar_::RMA
short:short_::RMA SHORT_WAIT OLD_INTEGER OLD_REDUCE
int:int_::RMA ATOMIC ATOMIC_EXTENDED OLD_INTEGER OLD_REDUCE
long:long_::RMA ATOMIC ATOMIC_EXTENDED OLD_INTEGER OLD_REDUCE
long long:longlong_::RMA ATOMIC ATOMIC_EXTENDED OLD_INTEGER OLD_REDUCE
unsigned char:uchar_::RMA REDUCE_BITWISE
unsigned short:ushort_::RMA SHORT_WAIT REDUCE_BITWISE
unsigned int:uint_::RMA ATOMIC ATOMIC_EXTENDED ATOMIC_BITWISE REDUCE_BITWISE
unsigned long:ulong_::RMA ATOMIC ATOMIC_EXTENDED ATOMIC_BITWISE REDUCE_BITWISE
unsigned long long:ulonglong_::RMA ATOMIC ATOMIC_EXTENDED ATOMIC_BITWISE REDUCE_BITWISE
int8_t:int8_::RMA REDUCE_BITWISE
int16_t:int16_::RMA REDUCE_BITWISE
int32_t:int32_::RMA ATOMIC ATOMIC_EXTENDED ATOMIC_BITWISE REDUCE_BITWISE
int64_t:int64_::RMA ATOMIC ATOMIC_EXTENDED ATOMIC_BITWISE REDUCE_BITWISE
uint8_t:uint8_::RMA REDUCE_BITWISE
uint16_t:uint16_::RMA REDUCE_BITWISE
uint32_t:uint32_::RMA ATOMIC ATOMIC_EXTENDED ATOMIC_BITWISE REDUCE_BITWISE
uint64_t:uint64_::RMA ATOMIC ATOMIC_EXTENDED ATOMIC_BITWISE REDUCE_BITWISE
size_t:size_::RMA ATOMIC ATOMIC_EXTENDED REDUCE_BITWISE
ptrdiff_t:ptrdiff_::RMA ATOMIC ATOMIC_EXTENDED
float:float_::RMA ATOMIC_EXTENDED OLD_REDUCE
double:double_::RMA ATOMIC_EXTENDED OLD_REDUCE
long double:longdouble_::RMA OLD_REDUCE
float _Complex:complexf_::COMPLEX OLD_REDUCE
double _Complex:complexd_::COMPLEX OLD_REDUCE
uint8_t::8:SIZED
uint16_t::16:SIZED
uint32_t::32:SIZED
uint64_t::64:SIZED
double _Complex::128:SIZED COMPLEX
unsigned char::mem:MEM"

unite() { # FILE REGEX: prints a program that runs FILE for each type whose row matches
    local type name bits sets calls=""
    printf '#include "tests/api/%s"\n' typed.h group.h
    # Each copy needs its own names at file scope.
    sed -nE 's/^(static [^(=;[]*[ *]|int )([a-z_]+)[(;[].*/#define \2 JOIN(of_, NAME, BITS, , _\2)/p' \
        "$1" "$top/tests/api/element.h"
    while IFS=: read -r type name bits sets; do
        printf '#undef %s\n' TYPE NAME BITS SETS
        printf '#define %s %s\n' TYPE "$type" NAME "$name" BITS "$bits" SETS "(${sets// / | })"
        printf 'int main(void);\n#include "%s"\n' "$1"
        calls+="of_$name${bits}_main(); "
    done < <(grep -E "$2" <<<"$types")
    printf '#undef main\nint main(void) { shmem_init(); %sreturn finish_job(); }\n' "$calls"
}

typed() { # NAME REGEX [oshcc arguments]: tests NAME.c
    unite "$top/tests/api/$1.c" "$2" >"$1.c"
    compile "$scratch/$1.c" -O0 -g1 "${@:3}" && passes_at "$every_count" "./$1"
}
