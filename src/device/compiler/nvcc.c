/* Looks for nvcc, and knows which of NVIDIA's wheels make one. */
#include "device/compiler/nvcc.h"

#include "base/errors.h"
#include "device/child/folders.h"
#include "device/compiler/fetch.h"

#include <glib/gi18n.h>
#include <stdio.h>

#define OLDEST_MAJOR 12
#define FETCHED_VERSION "13.0.88"
#define NVCC_IN_WHEELS "nvidia/cu13/bin/nvcc"

/* The wheels' sizes on x86-64, packed and unpacked. */
#define FETCHED_BYTES G_GUINT64_CONSTANT(104484191)
#define UNPACKED_BYTES G_GUINT64_CONSTANT(280000000)

/* All five are pinned, or pip would mix releases. Each has a hash for x86-64 and one for Arm. */
static const char requirements[] =
    "nvidia-cuda-nvcc==" FETCHED_VERSION
    " --hash=sha256:56fe502eb77625a12f25172caa3cdddb4e4c8ba2c8c17dba44b164761b380f03"
    " --hash=sha256:c7ff28f86a24effdc6c034fa15230c549a273e4771b10a7fec14996f8cf3307f\n"
    "nvidia-nvvm==" FETCHED_VERSION
    " --hash=sha256:c5f41ffeb6466944a026dfa5317d7d85355c119bbec279205d22f1869d1054e0"
    " --hash=sha256:c4376a291d72d22a315d9d2f69bdae8f8cd83a627f75bad395cee49a0fe65dc1\n"
    "nvidia-cuda-crt==" FETCHED_VERSION
    " --hash=sha256:2c8043c7c9e02492716426e9919fc78d2c5b3b2a7a768a88e952676b08aa55a4"
    " --hash=sha256:ee2ea2a97073e02ee62bb27841f437332be2c248e3eac013df07997ada39c003\n"
    "nvidia-cuda-runtime==13.0.96"
    " --hash=sha256:7f82250d7782aa23b6cfe765ecc7db554bd3c2870c43f3d1821f1d18aebf0548"
    " --hash=sha256:ef9bcbe90493a2b9d810e43d249adb3d02e98dd30200d86607d8d02687c43f55\n"
    "nvidia-cuda-cccl==13.0.85"
    " --hash=sha256:e0da7ad981f3a8aff08241b5bfc1af868742a63e2762f53a5171c492ef242649"
    " --hash=sha256:6f0203e29fed809ee2b7fe9b1344df66ecab990c37d6a2e0e189b26d6c97ed7c\n";

static char *fetched_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "lockstep", "nvcc-" FETCHED_VERSION, NULL);
}

/* NULL unless `name` is an nvcc that is new enough. */
static Nvcc *try_nvcc(const char *name)
{
    g_autofree char *found = name ? g_find_program_in_path(name) : NULL;
    if (!found)
        return NULL;
    /* nvcc looks for its parts beside the name that it was started by. */
    g_autofree char *path = path_resolve(found), *banner = NULL;
    if (!g_spawn_sync(NULL, (char *[]){path, "--version", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, &banner, NULL, NULL, NULL))
        return NULL;
    const char *release = strstr(banner, "release ");
    Nvcc nvcc = {0};
    if (!release || sscanf(release, "release %u.%u", &nvcc.major, &nvcc.minor) != 2 ||
        nvcc.major < OLDEST_MAJOR)
        return NULL;
    nvcc.folder = g_canonicalize_filename("../..", path);
    nvcc.path = g_steal_pointer(&path);
    return g_memdup2(&nvcc, sizeof nvcc);
}

static Nvcc *find_toolkit(void)
{
    const char *home = g_getenv("CUDA_HOME");
    g_autofree char *in_home = home ? g_build_filename(home, "bin", "nvcc", NULL) : NULL;
    const char *const names[] = {"nvcc", in_home, "/usr/local/cuda/bin/nvcc", "/opt/cuda/bin/nvcc"};
    Nvcc *nvcc = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(names) && !nvcc; i++)
        nvcc = try_nvcc(names[i]);
    return nvcc;
}

/* NULL unless the user has named one. */
static const char *chosen_nvcc(void)
{
    const char *chosen = g_getenv("LOCKSTEP_NVCC");
    return chosen && *chosen && !g_str_equal(chosen, "fetched") ? chosen : NULL;
}

Nvcc *nvcc_find(GError **error)
{
    if (chosen_nvcc()) {
        Nvcc *nvcc = try_nvcc(chosen_nvcc());
        if (!nvcc)
            fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
                 _("LOCKSTEP_NVCC names %s, which is not an nvcc from CUDA 12 or later."),
                 chosen_nvcc());
        return nvcc;
    }
    Nvcc *nvcc = g_strcmp0(g_getenv("LOCKSTEP_NVCC"), "fetched") == 0 ? NULL : find_toolkit();
    if (nvcc)
        return nvcc;
    g_autofree char *folder = fetched_folder();
    g_autofree char *fetched = g_build_filename(folder, NVCC_IN_WHEELS, NULL);
    nvcc = try_nvcc(fetched);
    if (nvcc)
        nvcc->is_fetched = TRUE;
    else if (g_file_test(folder, G_FILE_TEST_EXISTS))
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
             _("The compiler in %s does not start. Delete that folder to have it fetched again."),
             folder);
    else
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
             _("There is no nvcc from CUDA 12 or later here, and none has been fetched."));
    return nvcc;
}

void nvcc_free(Nvcc *nvcc)
{
    if (!nvcc)
        return;
    g_free(nvcc->path);
    g_free(nvcc->folder);
    g_free(nvcc);
}

gboolean nvcc_must_be_fetched(void)
{
    g_autoptr(Nvcc) nvcc = nvcc_find(NULL);
    g_autofree char *folder = fetched_folder();
    return !nvcc && !chosen_nvcc() && !g_file_test(folder, G_FILE_TEST_EXISTS);
}

char *nvcc_describe_fetch(void)
{
    g_autofree char *folder = fetched_folder(), *shown = g_filename_display_name(folder);
    g_autofree char *packed = g_format_size(FETCHED_BYTES);
    g_autofree char *unpacked = g_format_size(UNPACKED_BYTES);
    return g_strdup_printf(
        _("A program needs NVIDIA’s compiler, and this computer has none from CUDA 12 or later. "
          "Lockstep fetches nvcc %s once, from the Python Package Index: %s to download, and %s in "
          "%s. It is NVIDIA’s software, under the CUDA Toolkit’s End User License Agreement (%s)."),
        FETCHED_VERSION, packed, unpacked, shown, NVCC_LICENCE_ADDRESS);
}

gboolean nvcc_fetch(Progress *progress, GError **error)
{
    progress_phase(progress, _("Fetching NVIDIA’s compiler"), 0, 1);
    const Wheels wheels = {.requirements = requirements, .bytes = FETCHED_BYTES + UNPACKED_BYTES};
    g_autofree char *folder = fetched_folder();
    g_autoptr(GError) problem = NULL;
    if (wheels_fetch(&wheels, folder, progress, &problem))
        return TRUE;
    if (!progress_check(progress, error))
        return FALSE;
    g_autoptr(GRegex) hashes = g_regex_new(" --hash.*\n", 0, 0, NULL);
    g_autofree char *names = g_regex_replace_literal(hashes, requirements, -1, 0, " ", 0, NULL);
    return fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
                _("NVIDIA’s compiler could not be fetched. That takes a connection, and pip (the "
                  "package python3-pip).\n%s\n\n"
                  "With no connection, install the CUDA Toolkit, 12 or later. Or run this on a "
                  "Linux computer that has one:\n  pip download -d wheels %s\n"
                  "then bring that folder here, and start Lockstep once with PIP_NO_INDEX=1 and "
                  "PIP_FIND_LINKS=wheels."),
                problem->message, g_strstrip(names));
}
