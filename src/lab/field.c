/* How each kind of member is found, copied, compared and freed. */
#include "lab/field.h"

#include "base/text.h"
#include "life/board.h"
#include "matrix/sheet.h"

/* GTK's entries and text views grow too slow to use past these. */
#define LINE_BYTES ((gsize)256 << 10)
#define SOURCE_BYTES ((gsize)4 << 20)

/* Every OPTIONAL() that a field may name is laid out as one of these. They are different types to
 * the compiler, so members are copied in and out as bytes. */
typedef OPTIONAL(int) AnyChoice;
typedef OPTIONAL(gconstpointer) AnyKernel;

const Field *field_find(const Field *fields, const char *key)
{
    for (const Field *field = fields; field->key; field++)
        if (g_ascii_strcasecmp(field->key, key) == 0)
            return field;
    return NULL;
}

FieldWord field_word(const Field *field, guint index)
{
    return field->kind == FIELD_KERNEL ? field->kernel_word(index) : field->words[index];
}

static gboolean means(const Field *field, gconstpointer member, FieldWord word)
{
    if (field->kind == FIELD_KERNEL) {
        AnyKernel kernel;
        memcpy(&kernel, member, sizeof kernel);
        return kernel.is_given && kernel.value == word.kernel;
    }
    AnyChoice choice;
    memcpy(&choice, member, sizeof choice);
    return choice.is_given && choice.value == word.value;
}

static void set_word(const Field *field, gpointer member, FieldWord word)
{
    gboolean is_given = word.word != NULL;
    if (field->kind == FIELD_KERNEL)
        memcpy(member, &(AnyKernel){.is_given = is_given, .value = word.kernel}, sizeof(AnyKernel));
    else
        memcpy(member, &(AnyChoice){.is_given = is_given, .value = word.value}, sizeof(AnyChoice));
}

const char *field_get_text(const Field *field, gconstpointer inputs)
{
    gconstpointer member = field_member(field, inputs);
    if (field_is_string(field))
        return *(char *const *)member;
    for (guint i = 0; field_is_word(field) && field_word(field, i).word; i++)
        if (means(field, member, field_word(field, i)))
            return field_word(field, i).word;
    return NULL;
}

gboolean field_set_text(const Field *field, gpointer inputs, const char *text)
{
    gpointer member = field_member(field, inputs);
    if (field_is_string(field)) {
        char *copy = g_strdup(text);
        g_free(*(char **)member);
        *(char **)member = copy;
        return TRUE;
    }
    g_return_val_if_fail(field_is_word(field), FALSE);
    if (!text) {
        set_word(field, member, (FieldWord){0});
        return TRUE;
    }
    for (guint i = 0; field_word(field, i).word; i++)
        if (span_equals(span_of(text), field_word(field, i).word)) {
            set_word(field, member, field_word(field, i));
            return TRUE;
        }
    return FALSE;
}

gboolean field_holds(const Field *field, const char *text)
{
    gboolean is_source = field->kind == FIELD_SOURCE || field->kind == FIELD_SOURCES;
    return field->kind == FIELD_TEXT || field->kind == FIELD_ATTACHMENT ||
           strlen(text) <= (is_source ? SOURCE_BYTES : LINE_BYTES);
}

gboolean field_is_given(const Field *field, gconstpointer inputs)
{
    gconstpointer member = field_member(field, inputs);
    switch (field->kind) {
    case FIELD_SOURCES:
        return *(GPtrArray *const *)member != NULL;
    case FIELD_MATRIX:
        return ((const Sheet *)member)->table != NULL;
    case FIELD_BOARD:
        return *(LifeBoard *const *)member != NULL;
    default:
        return field_get_text(field, inputs) != NULL;
    }
}

gboolean field_equal(const Field *field, gconstpointer first, gconstpointer second)
{
    gconstpointer one = field_member(field, first), other = field_member(field, second);
    switch (field->kind) {
    case FIELD_SOURCES:
        return named_texts_equal(*(GPtrArray *const *)one, *(GPtrArray *const *)other);
    case FIELD_MATRIX:
        return memcmp(one, other, sizeof(Sheet)) == 0;
    case FIELD_BOARD:
        return *(LifeBoard *const *)one == *(LifeBoard *const *)other;
    default:
        return g_strcmp0(field_get_text(field, first), field_get_text(field, second)) == 0;
    }
}

void field_copy(const Field *field, gpointer to, gconstpointer from)
{
    gpointer copy = field_member(field, to), original = field_member(field, from);
    if (!field_is_given(field, from))
        return;
    switch (field->kind) {
    case FIELD_SOURCES:
        *(GPtrArray **)copy = g_ptr_array_ref(*(GPtrArray **)original);
        break;
    case FIELD_MATRIX:
        *(Sheet *)copy = sheet_ref(original);
        break;
    case FIELD_BOARD:
        *(LifeBoard **)copy = life_board_ref(*(LifeBoard **)original);
        break;
    default:
        field_set_text(field, to, field_get_text(field, from));
    }
}

void field_clear(const Field *field, gpointer inputs)
{
    gpointer member = field_member(field, inputs);
    switch (field->kind) {
    case FIELD_SOURCES:
        g_clear_pointer((GPtrArray **)member, g_ptr_array_unref);
        break;
    case FIELD_MATRIX:
        sheet_clear(member);
        break;
    case FIELD_BOARD:
        g_clear_pointer((LifeBoard **)member, life_board_unref);
        break;
    default:
        field_set_text(field, inputs, NULL);
    }
}

gboolean fields_have_section(const Field *fields, gconstpointer inputs, const char *section)
{
    g_autofree char *prefix = g_strconcat(section, "/", NULL);
    for (const Field *field = fields; field->key; field++)
        if (g_str_has_prefix(field->key, prefix) && field_is_given(field, inputs))
            return TRUE;
    return FALSE;
}
