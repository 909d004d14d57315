/* Refuses, with seccomp, what Landlock leaves open on some kernels or on all: the network, the
 * desktop's services, other processes' memory, and changing the modes and dates of files. */
#include "warden.h"

#include <errno.h>
#include <linux/capability.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REFUSE SCMP_ACT_ERRNO(EPERM)
#define SOCKET_TYPE_MASK 0xf /* the rest of a socket's type is flags */

/* Newer than some releases of libseccomp, and numbered alike on every processor. */
enum { CALL_FCHMODAT2 = 452, CALL_SETXATTRAT = 463, CALL_REMOVEXATTRAT = 466 };

static const int refused_calls[] = {
    /* io_uring would make its own calls, past this filter. */
    SCMP_SYS(connect), SCMP_SYS(accept), SCMP_SYS(accept4), SCMP_SYS(io_uring_setup),
    /* What belongs to other processes. */
    SCMP_SYS(ptrace), SCMP_SYS(pidfd_getfd), SCMP_SYS(process_vm_writev), SCMP_SYS(shmat),
    SCMP_SYS(shmget), SCMP_SYS(msgget), SCMP_SYS(semget), SCMP_SYS(keyctl), SCMP_SYS(add_key),
    SCMP_SYS(request_key),
    /* Changes to a file that need only its name. */
    SCMP_SYS(chmod), SCMP_SYS(fchmodat), CALL_FCHMODAT2, SCMP_SYS(chown), SCMP_SYS(lchown),
    SCMP_SYS(fchownat), SCMP_SYS(utime), SCMP_SYS(utimes), SCMP_SYS(futimesat), SCMP_SYS(setxattr),
    SCMP_SYS(lsetxattr), CALL_SETXATTRAT, SCMP_SYS(removexattr), SCMP_SYS(lremovexattr),
    CALL_REMOVEXATTRAT};

/* Root keeps only what lets it work in a folder that another user owns. */
static void give_up_privileges(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    syscall(SYS_capget, &header, sets);
    unsigned kept = sets[0].permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE);
    struct __user_cap_data_struct lowered[_LINUX_CAPABILITY_U32S_3] = {
        {.effective = kept, .permitted = kept},
    };
    syscall(SYS_capset, &header, lowered);
}

/* NVIDIA's driver does not start without a local socket. One that cannot connect is harmless,
 * unless it sends datagrams, which need no connection. */
static int refuse_sockets(scmp_filter_ctx filter, int call)
{
    return seccomp_rule_add(filter, REFUSE, call, 1, SCMP_A0(SCMP_CMP_NE, AF_UNIX)) |
           seccomp_rule_add(filter, REFUSE, call, 1,
                            SCMP_A1(SCMP_CMP_MASKED_EQ, SOCKET_TYPE_MASK, SOCK_DGRAM)) |
           seccomp_rule_add(filter, REFUSE, call, 1,
                            SCMP_A1(SCMP_CMP_MASKED_EQ, SOCKET_TYPE_MASK, SOCK_RAW));
}

ConfinementGaps confine_system_calls(void)
{
    give_up_privileges();
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (!filter)
        return GAP_NETWORK;
    int failed = refuse_sockets(filter, SCMP_SYS(socket));
    failed |= refuse_sockets(filter, SCMP_SYS(socketpair));
    for (size_t i = 0; i < COUNT_OF(refused_calls); i++)
        failed |= seccomp_rule_add(filter, REFUSE, refused_calls[i], 0);
    /* With no name, it is futimens() on a file that is already open. */
    failed |= seccomp_rule_add(filter, REFUSE, SCMP_SYS(utimensat), 1, SCMP_A1(SCMP_CMP_NE, 0));
    /* Typing into the terminal that is its standard input. */
    failed |= seccomp_rule_add(filter, REFUSE, SCMP_SYS(ioctl), 1,
                               SCMP_A1(SCMP_CMP_MASKED_EQ, UINT32_MAX, TIOCSTI));
    failed |= seccomp_load(filter);
    seccomp_release(filter);
    return failed ? GAP_NETWORK : 0;
}
