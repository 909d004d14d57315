/* Names a place within a variable. */
#include "device/ptx/shape.h"

/* NULL unless just one member has the bytes, which in a union several do. */
static const PtxMember *find_member(const PtxShape *shape, guint64 offset, guint64 bytes)
{
    const PtxMember *found = NULL;
    for (guint i = 0; i < shape->member_count; i++) {
        const PtxMember *member = &shape->members[i];
        if (offset < member->offset || offset - member->offset + bytes > member->shape->size)
            continue;
        if (found)
            return NULL;
        found = member;
    }
    return found;
}

char *ptx_shape_name_part(const PtxShape *shape, gint64 offset, guint64 bytes)
{
    GString *path = g_string_new(NULL);
    for (;;) {
        if (shape->element) {
            gint64 size = (gint64)shape->element->size;
            gint64 index = offset / size - (offset % size < 0);
            g_string_append_printf(path, "[%" G_GINT64_FORMAT "]", index);
            offset -= index * size;
            shape = shape->element;
            continue;
        }
        const PtxMember *member = offset < 0 ? NULL : find_member(shape, (guint64)offset, bytes);
        /* Names that begin so are the insides of a library's type, such as __half. */
        if (!member || (member->name && member->name[0] == '_'))
            return g_string_free(path, FALSE);
        if (member->name)
            g_string_append_printf(path, ".%s", member->name);
        offset -= (gint64)member->offset;
        shape = member->shape;
    }
}

const PtxShape *ptx_shape_get_innermost(const PtxShape *shape)
{
    while (shape->element)
        shape = shape->element;
    return shape;
}
