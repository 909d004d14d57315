/* A set of the bytes of a buffer, by offset. It takes memory only near what it holds. */
#pragma once

#include <glib.h>

#define BYTE_SET_NONE G_MAXUINT64

typedef struct ByteSet ByteSet;

ByteSet *byte_set_new(guint64 size);
void byte_set_free(ByteSet *set);

/* Of a range, only what lies within the buffer counts. */
void byte_set_add(ByteSet *set, guint64 start, guint64 count);
void byte_set_remove(ByteSet *set, guint64 start, guint64 count);

/* The two are of the same size. `other` may be NULL. */
void byte_set_add_all(ByteSet *set, const ByteSet *other);

/* For the rest, NULL is an empty set. */
guint64 byte_set_count(const ByteSet *set, guint64 start, guint64 count);

/* The first offset of the range that it holds, or that it lacks; or BYTE_SET_NONE. */
guint64 byte_set_find(const ByteSet *set, guint64 start, guint64 count);
guint64 byte_set_find_missing(const ByteSet *set, guint64 start, guint64 count);

/* The first offset that both hold, or BYTE_SET_NONE. */
guint64 byte_set_find_common(const ByteSet *first, const ByteSet *second);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ByteSet, byte_set_free)
