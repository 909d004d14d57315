/* The order of a drop-down's rows has no bearing on what a lab means. */
#include "choice.h"
#include "lab/lab-file.h"

static GtkDropDown *menu_of(const FloatFormat *types, gsize count)
{
    GtkDropDown *menu = g_object_ref_sink(g_object_new(GTK_TYPE_DROP_DOWN, NULL));
    for (gsize i = 0; i < count; i++)
        choice_add(menu, float_traits(types[i])->name, types[i]);
    return menu;
}

static const char *title_shown(GtkDropDown *menu)
{
    return gtk_string_object_get_string(gtk_drop_down_get_selected_item(menu));
}

static void test_a_reordered_menu_shows_the_same_choice(void)
{
    static const FloatFormat before[] = {FLOAT_F32, FLOAT_F64, FLOAT_F16, FLOAT_BF16};
    static const FloatFormat after[] = {FLOAT_BF16, FLOAT_F32, FLOAT_F64, FLOAT_F16};
    GtkDropDown *saving = menu_of(before, G_N_ELEMENTS(before));
    GtkDropDown *opening = menu_of(after, G_N_ELEMENTS(after));
    for (guint position = 0; position < G_N_ELEMENTS(before); position++) {
        gtk_drop_down_set_selected(saving, position);
        g_autoptr(Lab) lab = lab_new();
        OPTIONAL_SET(lab->matrices.type, choice_get(saving));
        g_autoptr(GBytes) file = lab_file_format(lab, NULL);
        g_autoptr(Lab) opened = lab_file_parse(file, "lab", NULL, NULL);
        g_assert_true(choice_set(opening, opened->matrices.type.value));
        g_assert_cmpstr(title_shown(opening), ==, title_shown(saving));
    }
    g_object_unref(saving);
    g_object_unref(opening);
}

static void test_a_value_with_no_row_changes_nothing(void)
{
    GtkDropDown *menu = menu_of((const FloatFormat[]){FLOAT_F32, FLOAT_F64}, 2);
    g_assert_cmpint(choice_get(menu), ==, FLOAT_F32);
    g_assert_true(choice_set(menu, FLOAT_F64));
    g_assert_false(choice_set(menu, FLOAT_F16));
    g_assert_cmpstr(title_shown(menu), ==, "f64");
    g_object_unref(menu);
}

int main(int argc, char **argv)
{
    gtk_test_init(&argc, &argv, NULL);
    g_test_add_func("/choice/a-reordered-menu-shows-the-same-choice",
                    test_a_reordered_menu_shows_the_same_choice);
    g_test_add_func("/choice/a-value-with-no-row-changes-nothing",
                    test_a_value_with_no_row_changes_nothing);
    return g_test_run();
}
