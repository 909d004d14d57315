/* The tab's inputs, to carry them over a restart. */
#include "matrices/matrix-page-private.h"

#define OWN_KERNEL "own"

static const char *const operand_keys[] = {"a", "b"};

static GVariant *pack(Table *table)
{
    GVariant *values =
        g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, table->values, table_bytes(table), TRUE,
                                (GDestroyNotify)table_unref, table_ref(table));
    return g_variant_new("(ttbb@ay)", (guint64)table->rows, (guint64)table->columns,
                         table->format == FLOAT_F64, table->from_decimal, values);
}

static Table *unpack(GVariantDict *state, const char *key)
{
    guint64 rows, columns;
    gboolean is_double, from_decimal;
    g_autoptr(GVariant) values = NULL;
    if (!g_variant_dict_lookup(state, key, "(ttbb@ay)", &rows, &columns, &is_double, &from_decimal,
                               &values))
        return NULL;
    g_autoptr(Table) table = table_new(rows, columns, is_double ? FLOAT_F64 : FLOAT_F32, NULL);
    if (!table || table_count(table) == 0 || table_bytes(table) != g_variant_get_size(values))
        return NULL;
    table->from_decimal = from_decimal;
    g_variant_store(values, table->values);
    return g_steal_pointer(&table);
}

void matrix_page_save_state(LabPage *page, GVariantDict *state)
{
    MatrixPage *self = MATRIX_PAGE(page);
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        g_variant_dict_insert_value(state, operand_keys[which],
                                    pack(draft_get_table(self->draft, which)));
    g_variant_dict_insert(state, "type", "s", float_traits(matrix_page_get_input_type(self))->name);
    const MatmulKernel *builtin = kernel_picker_get_kernel(self->kernel_picker);
    g_variant_dict_insert(state, "kernel", "s", builtin ? builtin->name : OWN_KERNEL);
    kernel_panel_save(self->kernel_panel, state);
    g_variant_dict_insert(state, "cpu-kernel", "s",
                          cpu_kernel_name(gtk_drop_down_get_selected(self->cpu_picker)));
}

/* Nothing is run: these may be the very inputs that made the restart necessary. */
void matrix_page_restore_state(LabPage *page, GVariantDict *state)
{
    MatrixPage *self = MATRIX_PAGE(page);
    self->is_loading = TRUE;
    for (Operand which = 0; which < OPERAND_COUNT; which++) {
        g_autoptr(Table) table = unpack(state, operand_keys[which]);
        if (table)
            draft_replace(self->draft, which, table);
    }
    const char *name;
    FloatFormat type;
    CpuKernel cpu_kernel;
    if (g_variant_dict_lookup(state, "type", "&s", &name) && float_format_parse(name, &type, NULL))
        matrix_page_set_input_type(self, type);
    if (g_variant_dict_lookup(state, "kernel", "&s", &name) &&
        (g_str_equal(name, OWN_KERNEL) || matmul_kernel_find(name, NULL)))
        kernel_picker_set_kernel(self->kernel_picker, matmul_kernel_find(name, NULL));
    kernel_panel_restore(self->kernel_panel, state);
    if (g_variant_dict_lookup(state, "cpu-kernel", "&s", &name) &&
        cpu_kernel_parse(name, &cpu_kernel, NULL))
        gtk_drop_down_set_selected(self->cpu_picker, cpu_kernel);
    self->is_loading = FALSE;
    matrix_page_outdate(self);
}
