/* Paths and temporary folders, as children need them. */
#pragma once

#include <glib.h>

/* The absolute path with links followed. One that does not exist is only tidied. */
char *path_resolve(const char *path);

/* Whether `path` is `folder` or lies below it. Both are absolute and tidy. */
gboolean path_is_within(const char *path, const char *folder);

/* Writes a file below `folder`, and the folders on the way to it. */
gboolean folder_write(const char *folder, const char *name, const char *text, GError **error);

/* With all that is in it. Links are not followed. */
void folder_remove(const char *path);

/* The path of a new private folder, which freeing removes. */
typedef char TemporaryFolder;
TemporaryFolder *temporary_folder_new(GError **error);
void temporary_folder_free(TemporaryFolder *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemporaryFolder, temporary_folder_free)
