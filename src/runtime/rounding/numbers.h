/* An array of numbers in the host's memory. */
#pragma once

#include "device/journal/record.h"

typedef struct {
    guint64 address, count;
    JournalElement element;
} Numbers;

static inline guint64 numbers_bytes(const Numbers *numbers)
{
    return numbers->count * numbers->element.bytes;
}

static inline gboolean numbers_hold(const Numbers *numbers, guint64 address)
{
    return address - numbers->address < numbers_bytes(numbers);
}

static inline gboolean numbers_are_floats(const Numbers *numbers)
{
    return numbers->element.kind >= JOURNAL_ELEMENT_FLOAT;
}

double numbers_at(const Numbers *numbers, guint64 index);

/* They have one count, and one type unless those are float and double. */
void numbers_copy(const Numbers *to, const Numbers *from);

/* The entries that a journal keeps, as doubles. */
GBytes *numbers_keep(const Numbers *numbers);

/* Tells arrays with other bytes apart. */
guint64 numbers_digest(guint64 address, guint64 bytes);

/* For a buffer that no kernel's signature describes, such as one of structures. */
JournalElement numbers_guess_element(guint64 address, guint64 bytes);
