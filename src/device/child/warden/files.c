/* Confines a process's use of files with Landlock: it may read the system's software, and beyond
 * that only what the rules name. */
#include "warden.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/landlock.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From the kernel's documentation of Landlock, since the headers here may be older than it. */
enum { ABI_RENAMING = 2, ABI_TRUNCATION = 3, ABI_SIGNALS = 6 };
#define ACCESS_OF_FIRST_ABI ((1ULL << 13) - 1)
#define ACCESS_RENAME (1ULL << 13)
#define ACCESS_TRUNCATE (1ULL << 14)
#define SCOPE_SIGNALS (1ULL << 1)
typedef struct {
    uint64_t files, network, scopes;
} RulesetAttributes;

#define ACCESS_READ                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ACCESS_OF_A_FILE                                                                           \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE |   \
     ACCESS_TRUNCATE)
/* No symbolic links: one could lead a later run to be given the file that it points at. */
#define ACCESS_WRITE                                                                               \
    (~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM))

/* Not all of /etc, which holds keys that root could read. */
static const char *const system_patterns[] = {
    "/usr",         "/bin",        "/sbin",       "/lib*",       "/opt",
    "/nix/store",   "/gnu/store",  "/proc",       "/sys",        "/etc/alternatives",
    "/etc/ld.so.*", "/etc/local*", "/etc/nvidia", "/etc/passwd", "/etc/nsswitch.conf",
    "/dev/*random",
};
static const char *const harmless_devices[] = {"/dev/null", "/dev/zero", "/dev/full"};

/* WSL has dxg, and a Jetson has nvmap and its kin. */
static const char *const card_patterns[] = {"/dev/nvidia*", "/dev/dxg",   "/dev/nvhost-*",
                                            "/dev/nvmap",   "/dev/nvgpu", "/dev/dri/render*"};

typedef struct {
    int fd;
    uint64_t handled;
} Ruleset;

static void allow_open_file(const Ruleset *ruleset, int fd, uint64_t access)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return;
    struct landlock_path_beneath_attr rule = {
        .allowed_access =
            access & ruleset->handled & (S_ISDIR(status.st_mode) ? ~0ULL : ACCESS_OF_A_FILE),
        .parent_fd = fd,
    };
    syscall(SYS_landlock_add_rule, ruleset->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

/* What does not exist needs no rule. */
static void allow(const Ruleset *ruleset, const char *path, uint64_t access)
{
    int fd = open(path, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return;
    allow_open_file(ruleset, fd, access);
    close(fd);
}

static void allow_matches(const Ruleset *ruleset, const char *const *patterns, size_t count,
                          uint64_t access)
{
    for (size_t i = 0; i < count; i++) {
        glob_t found;
        if (glob(patterns[i], GLOB_NOSORT, NULL, &found) != 0)
            continue;
        for (size_t match = 0; match < found.gl_pathc; match++)
            allow(ruleset, found.gl_pathv[match], access);
        globfree(&found);
    }
}

static void allow_card(const Ruleset *ruleset)
{
    allow_matches(ruleset, card_patterns, COUNT_OF(card_patterns), ACCESS_WRITE);
    /* NVIDIA's driver names its threads by writing here. The folder stays open, since /proc would
     * otherwise make a new one that the rule does not know. */
    allow_open_file(ruleset, open("/proc/self/task", O_PATH), ACCESS_WRITE);
}

ConfinementGaps confine_files(char *const *rules)
{
    long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    RulesetAttributes attributes = {
        .files = ACCESS_OF_FIRST_ABI | (abi >= ABI_RENAMING ? ACCESS_RENAME : 0) |
                 (abi >= ABI_TRUNCATION ? ACCESS_TRUNCATE : 0),
        .scopes = abi >= ABI_SIGNALS ? SCOPE_SIGNALS : 0,
    };
    Ruleset ruleset = {
        .fd = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0),
        .handled = attributes.files,
    };
    if (ruleset.fd < 0)
        return GAP_FILES | GAP_SIGNALS;

    allow_matches(&ruleset, system_patterns, COUNT_OF(system_patterns), ACCESS_READ);
    allow_matches(&ruleset, harmless_devices, COUNT_OF(harmless_devices), ACCESS_WRITE);
    /* For a program that opens /dev/stdin by name. */
    allow_open_file(&ruleset, STDIN_FILENO, LANDLOCK_ACCESS_FS_READ_FILE);
    for (char *const *word = rules; strcmp(*word, "--") != 0; word++) {
        if (strcmp(*word, "card") == 0)
            allow_card(&ruleset);
        else if (strcmp(*word, "read") == 0)
            allow(&ruleset, *++word, ACCESS_READ);
        else if (strcmp(*word, "write") == 0)
            allow(&ruleset, *++word, ACCESS_WRITE);
    }
    bool is_confined = syscall(SYS_landlock_restrict_self, ruleset.fd, 0) == 0;
    close(ruleset.fd);
    if (!is_confined)
        return GAP_FILES | GAP_SIGNALS;
    return (abi < ABI_TRUNCATION ? GAP_TRUNCATION : 0) | (abi < ABI_SIGNALS ? GAP_SIGNALS : 0);
}
