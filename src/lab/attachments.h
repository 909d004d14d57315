/* A lab that is handed on carries the files that it refers to, and no path. Worker threads. */
#pragma once

#include "base/progress.h"
#include "lab/lab.h"

/* Puts each file's name and content in place of its path. */
gboolean attachments_pack(Lab *lab, Progress *progress, GError **error);

/* Writes each attached file into the user's cache and refers to it there. Any path that the lab
 * brought is dropped, and the kernel's headers are looked for beside `lab_path`. */
gboolean attachments_unpack(Lab *lab, const char *lab_path, GError **error);
