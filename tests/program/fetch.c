/* Fetching wheels, from a folder that holds one which the test makes. */
#include "program-tests.h"

#include "base/errors.h"
#include "device/compiler/fetch.h"

static const char make_wheel[] =
    "import pip, sys, zipfile\n"
    "with zipfile.ZipFile(sys.argv[1], 'w') as wheel:\n"
    "    tool = zipfile.ZipInfo('tiny/bin/tool')\n"
    "    tool.external_attr = 0o100755 << 16\n"
    "    wheel.writestr(tool, '#!/bin/sh')\n"
    "    info = 'tiny-1.dist-info/'\n"
    "    wheel.writestr(info + 'METADATA', 'Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\n')\n"
    "    wheel.writestr(info + 'WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n')\n"
    "    wheel.writestr(info + 'RECORD', '')\n";

/* Its hash, or NULL if there is no Python with pip. */
static char *offer_wheel(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "tiny-1-py3-none-any.whl", NULL);
    char *command[] = {"python3", "-I", "-c", (char *)make_wheel, path, NULL};
    g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    g_setenv("PIP_NO_INDEX", "1", TRUE);
    g_setenv("PIP_FIND_LINKS", folder, TRUE);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
}

static gboolean fetch_with_hash(const char *hash, const char *target, GError **error)
{
    g_autofree char *requirements = g_strdup_printf("tiny==1 --hash=sha256:%s\n", hash);
    return wheels_fetch(&(Wheels){.requirements = requirements, .bytes = 1000}, target, NULL,
                        error);
}

static void test_whole_or_nothing(void)
{
    g_autoptr(TemporaryFolder) folder = folder_with("cache/tiny.draft/left-by-a-kill", "", NULL);
    g_autofree char *hash = offer_wheel(folder);
    if (!hash) {
        g_test_skip("needs pip");
        return;
    }
    g_autofree char *target = g_build_filename(folder, "cache", "tiny", NULL);
    g_autofree char *other_hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, "other", -1);
    g_autoptr(GError) error = NULL;
    g_assert_false(fetch_with_hash(other_hash, target, &error));
    g_assert_error(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_UNAVAILABLE);
    g_assert_nonnull(strstr(error->message, "HASHES"));
    g_assert_false(folder_has(folder, "cache/tiny") || folder_has(folder, "cache/tiny.draft"));

    g_assert_true(fetch_with_hash(hash, target, NULL));
    g_autofree char *tool = g_build_filename(target, "tiny", "bin", "tool", NULL);
    g_assert_true(g_file_test(tool, G_FILE_TEST_IS_EXECUTABLE));
    g_assert_false(folder_has(folder, "cache/tiny.draft"));
    /* It is there now, so nothing is fetched that could fail. */
    g_assert_true(fetch_with_hash(other_hash, target, NULL));
}

void add_fetch_tests(void)
{
    g_test_add_func("/fetch/whole-or-nothing", test_whole_or_nothing);
}
