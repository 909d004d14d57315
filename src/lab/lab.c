#include "lab/lab.h"

#include "lab/fields.h"

Lab *lab_new(void)
{
    Lab *lab = g_atomic_rc_box_new0(Lab);
    lab->texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    return lab;
}

Lab *lab_copy_texts(const Lab *lab)
{
    Lab *copy = lab_new();
    for (const Field *field = lab_fields; field->key; field++)
        lab_set(copy, field->key, lab_get(lab, field->key));
    return copy;
}

Lab *lab_copy(const Lab *lab)
{
    Lab *copy = lab_copy_texts(lab);
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        copy->matrices[which] = sheet_ref(&lab->matrices[which]);
    copy->board = life_board_ref(lab->board);
    copy->is_playing = lab->is_playing;
    copy->large_board_hash = lab->large_board_hash;
    return copy;
}

Lab *lab_ref(Lab *lab)
{
    return g_atomic_rc_box_acquire(lab);
}

static void lab_clear(gpointer data)
{
    Lab *lab = data;
    g_hash_table_unref(lab->texts);
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        sheet_clear(&lab->matrices[which]);
    life_board_unref(lab->board);
}

void lab_unref(Lab *lab)
{
    g_atomic_rc_box_release_full(lab, lab_clear);
}

void lab_set(Lab *lab, const char *key, const char *text)
{
    const Field *field = field_find(key);
    g_return_if_fail(field != NULL);
    if (text)
        g_hash_table_insert(lab->texts, (char *)field->key, g_utf8_make_valid(text, -1));
    else
        g_hash_table_remove(lab->texts, field->key);
}

const char *lab_get(const Lab *lab, const char *key)
{
    return g_hash_table_lookup(lab->texts, key);
}

void lab_set_choice(Lab *lab, const char *key, guint index)
{
    lab_set(lab, key, field_find(key)->choice(index));
}

gboolean lab_get_choice(const Lab *lab, const char *key, guint *index)
{
    const char *word = lab_get(lab, key);
    return word && field_find_choice(field_find(key), word, index);
}

gboolean lab_has_section(const Lab *lab, const char *section)
{
    g_autofree char *prefix = g_strconcat(section, "/", NULL);
    gboolean has_matrix = lab->matrices[OPERAND_A].table || lab->matrices[OPERAND_B].table;
    for (const Field *field = lab_fields; field->key; field++)
        if (g_str_has_prefix(field->key, prefix) &&
            (lab_get(lab, field->key) || (field->kind == FIELD_MATRIX && has_matrix) ||
             (field->kind == FIELD_BOARD && lab->board)))
            return TRUE;
    return FALSE;
}

static guint64 board_hash(const Lab *lab)
{
    return lab->large_board_hash || !lab->board ? lab->large_board_hash
                                                : lab_board_hash(life_board_census(lab->board));
}

gboolean lab_same_board(const Lab *first, const Lab *second)
{
    const LifeBoard *one = first->board, *other = second->board;
    if (first->large_board_hash || second->large_board_hash)
        return board_hash(first) == board_hash(second);
    if (one == other || !one || !other)
        return one == other;
    return one->grid.width == other->grid.width && one->grid.height == other->grid.height &&
           one->grid.wraps == other->grid.wraps && one->grid.rule.birth == other->grid.rule.birth &&
           one->grid.rule.survival == other->grid.rule.survival &&
           one->generation == other->generation &&
           memcmp(one->cells, other->cells, life_grid_bytes(one->grid)) == 0;
}

gboolean lab_same_inputs(const Lab *first, const Lab *second)
{
    for (const Field *field = lab_fields; field->key; field++)
        if (g_strcmp0(lab_get(first, field->key), lab_get(second, field->key)) != 0)
            return FALSE;
    return memcmp(first->matrices, second->matrices, sizeof first->matrices) == 0;
}

gboolean lab_loses_text(const Lab *before, const Lab *after, const Lab *given)
{
    for (const Field *field = lab_fields; field->key; field++) {
        const char *text = lab_get(before, field->key);
        if (field->kind != FIELD_CHOICE && text && *text &&
            g_strcmp0(text, lab_get(after, field->key)) != 0 &&
            (!given || g_strcmp0(text, lab_get(given, field->key)) != 0))
            return TRUE;
    }
    return FALSE;
}
