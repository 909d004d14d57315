#include "device/sandbox/child/hooks.h"

#include "device/sandbox/child/child.h"
#include "device/sandbox/child/tracer.h"

/* Just before the address that a call returns to is the call itself, and so its line. */
#define CALLER ((const char *)__builtin_return_address(0) - 1)

static void *untraced_shared_array(int key, size_t bytes)
{
    static __thread struct {
        int key;
        size_t bytes;
        char *memory;
    } arrays[TRACE_MAX_ARRAYS];
    gsize i = 0, margin = child_margin(0);
    while (arrays[i].memory && (arrays[i].key != key || arrays[i].bytes != bytes))
        if (++i == TRACE_MAX_ARRAYS)
            child_stop(STOP_CRASH, NULL);
    if (!arrays[i].memory) {
        arrays[i].key = key;
        arrays[i].bytes = bytes;
        arrays[i].memory = memset(g_malloc(bytes + 2 * margin), POISON_BYTE, bytes + 2 * margin);
    }
    return arrays[i].memory + margin;
}

void *emulator_shared_array(int key, size_t bytes, size_t element_bytes, size_t row_bytes,
                            const char *name)
{
    if (key < 0)
        bytes = exchange->request.launch.shared_bytes;
    return exchange->request.kind == BUILD_TRACED
               ? tracer_shared_array(key, bytes, element_bytes, row_bytes, name)
               : untraced_shared_array(key, bytes);
}

void emulator_assert_failed(const char *condition)
{
    g_strlcpy(exchange->reply.message, condition, sizeof exchange->reply.message);
    child_stop(STOP_ASSERT, CALLER);
}

guint16 emulator_narrow(double value, int is_bfloat)
{
    return float_bits(is_bfloat ? FLOAT_BF16 : FLOAT_F16, value);
}

float emulator_widen(guint16 bits, int is_bfloat)
{
    return (float)float_from_bits(is_bfloat ? FLOAT_BF16 : FLOAT_F16, bits);
}

/* The calls that -fsanitize=thread puts before each access. A build of Lockstep that is itself
 * under ThreadSanitizer needs the real ones. */
#ifndef __SANITIZE_THREAD__

#define HOOK(declaration)                                                                          \
    declaration;                                                                                   \
    declaration

#define ACCESS_HOOK(name, size, flags)                                                             \
    HOOK(void __tsan_##name(void *address))                                                        \
    {                                                                                              \
        tracer_access(address, size, flags, CALLER);                                               \
    }

#define ACCESS_HOOKS(size)                                                                         \
    ACCESS_HOOK(read##size, size, ACCESS_ALIGNED)                                                  \
    ACCESS_HOOK(write##size, size, ACCESS_ALIGNED | ACCESS_WRITE)                                  \
    ACCESS_HOOK(volatile_read##size, size, ACCESS_VOLATILE)                                        \
    ACCESS_HOOK(volatile_write##size, size, ACCESS_VOLATILE | ACCESS_WRITE)

/* Every atomic is a load and then an exchange, which on one host thread always succeeds. */
#define ATOMIC_HOOKS(bits)                                                                         \
    HOOK(guint##bits __tsan_atomic##bits##_load(guint##bits *address, int order))                  \
    {                                                                                              \
        tracer_access(address, bits / 8, ACCESS_ATOMIC | ACCESS_WRITE, CALLER);                    \
        return *address;                                                                           \
    }                                                                                              \
    HOOK(int __tsan_atomic##bits##_compare_exchange_weak(                                          \
        guint##bits *address, guint##bits *expected, guint##bits value, int order, int fallback))  \
    {                                                                                              \
        *address = value;                                                                          \
        return TRUE;                                                                               \
    }

// clang-format off
ACCESS_HOOKS(1) ACCESS_HOOKS(2) ACCESS_HOOKS(4) ACCESS_HOOKS(8) ACCESS_HOOKS(16)
ATOMIC_HOOKS(16) ATOMIC_HOOKS(32) ATOMIC_HOOKS(64)

HOOK(void __tsan_read_range(void *address, size_t size)) { tracer_access(address, size, 0, CALLER); }
HOOK(void __tsan_write_range(void *address, size_t size)) { tracer_access(address, size, ACCESS_WRITE, CALLER); }
HOOK(void __tsan_atomic_thread_fence(int order)) { tracer.fenced = TRUE; }
HOOK(guint8 __tsan_atomic8_load(guint8 *address, int order)) { return *address; }
HOOK(void __tsan_vptr_update(void **address, void *table)) {}
HOOK(void __tsan_init(void)) {}
// clang-format on

#endif
