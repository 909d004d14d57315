/* The C library's functions that go through whole arrays, as the program's own code calls them. */
#include "runtime/host/access.h"

#include <stdio.h>

void *__wrap_memmove(void *to, const void *from, gsize bytes)
{
    access_check(address_of(from), bytes, PTX_READS, "memmove");
    access_check(address_of(to), bytes, PTX_WRITES, "memmove");
    return memmove(to, from, bytes);
}

void *__wrap_memcpy(void *to, const void *from, gsize bytes)
{
    access_check(address_of(from), bytes, PTX_READS, "memcpy");
    access_check(address_of(to), bytes, PTX_WRITES, "memcpy");
    return memmove(to, from, bytes); /* assigning a structure to itself comes here */
}

void *__wrap_memset(void *to, int value, gsize bytes)
{
    access_check(address_of(to), bytes, PTX_WRITES, "memset");
    return memset(to, value, bytes);
}

int __wrap_memcmp(const void *first, const void *second, gsize bytes)
{
    access_check(address_of(first), bytes, PTX_READS, "memcmp");
    access_check(address_of(second), bytes, PTX_READS, "memcmp");
    return memcmp(first, second, bytes);
}

char *__wrap_strcpy(char *to, const char *from)
{
    gsize bytes = strlen(from) + 1;
    access_check(address_of(from), bytes, PTX_READS, "strcpy");
    access_check(address_of(to), bytes, PTX_WRITES, "strcpy");
    return memmove(to, from, bytes);
}

int __wrap_puts(const char *text)
{
    access_check(address_of(text), strlen(text) + 1, PTX_READS, "puts");
    return puts(text);
}

/* Asking for more than the file has is no overrun. */
gsize __wrap_fread(void *to, gsize each, gsize count, FILE *file)
{
    gsize read = fread(to, each, count, file);
    access_check(address_of(to), each * read, PTX_WRITES, "fread");
    return read;
}

gsize __wrap_fwrite(const void *from, gsize each, gsize count, FILE *file)
{
    access_check(address_of(from), each * count, PTX_READS, "fwrite");
    return fwrite(from, each, count, file);
}
