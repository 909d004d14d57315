#include "precision/parts.h"

#include "base/markdown.h"
#include "palette.h"
#include "prose.h"

#include <glib/gi18n.h>

GtkWidget *parts_box(GtkOrientation orientation, int spacing, ...)
{
    GtkWidget *box = gtk_box_new(orientation, spacing), *child;
    va_list children;
    va_start(children, spacing);
    while ((child = va_arg(children, GtkWidget *)))
        gtk_box_append(GTK_BOX(box), child);
    va_end(children);
    return box;
}

GtkWidget *parts_style(gpointer widget, const char *classes)
{
    g_auto(GStrv) names = g_strsplit(classes, " ", 0);
    for (char **name = names; *name; name++)
        gtk_widget_add_css_class(widget, *name);
    return widget;
}

GtkWidget *parts_name(gpointer widget, const char *name, const char *tooltip)
{
    gtk_widget_set_tooltip_text(widget, tooltip);
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    return widget;
}

GtkWidget *parts_label(const char *text, const char *classes)
{
    return parts_style(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL), classes);
}

GtkWidget *parts_paragraph(const char *classes)
{
    GtkWidget *label = GTK_WIDGET(prose_new(""));
    gtk_widget_set_hexpand(label, TRUE);
    return parts_style(label, classes);
}

GtkWidget *parts_button(const char *label, const char *action)
{
    return g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action, "valign",
                        GTK_ALIGN_CENTER, NULL);
}

/* Sideways too, or a wide font would make the window wider than a small screen. */
GtkWidget *parts_scroller(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "vexpand", TRUE, NULL);
}

GtkWidget *parts_entry(const char *name, const char *text, const char *placeholder, int width)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "placeholder-text", placeholder,
                                    "hexpand", width == 0, "width-chars", width ? width : 8,
                                    "max-width-chars", width ? width : 8, NULL);
    return parts_name(parts_style(entry, "monospace"), name, NULL);
}

GtkWidget *parts_build_choice(EvalBuild first)
{
    const char *titles[] = {build_title(first), build_title(first + 1), build_title(first + 2),
                            NULL};
    GtkWidget *choice = gtk_drop_down_new_from_strings(titles);
    return first == BUILD_CPU
               ? parts_name(
                     choice, _("CPU build"),
                     _("Each operation rounded, products fused into sums, or the x87’s 80 bits"))
               : parts_name(choice, _("GPU build"), _("How nvcc compiles the kernel"));
}

void parts_set_faulty(GtkWidget *entry, gboolean is_faulty)
{
    (is_faulty ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(entry, "error");
}

Expression *parts_parse(GtkWidget *text, GtkWidget *variables, gboolean has_argument,
                        GError **error)
{
    ExpressionPlace place;
    Expression *expression = expression_parse(gtk_editable_get_text(GTK_EDITABLE(text)),
                                              gtk_editable_get_text(GTK_EDITABLE(variables)),
                                              has_argument, &place, error);
    for (int i = 0; i < 2; i++) {
        GtkWidget *entry = i ? variables : text;
        gboolean at_fault = !expression && place.in_variables == i;
        g_autoptr(PangoAttrList) marks = pango_attr_list_new();
        if (at_fault) {
            PangoAttribute *line = pango_attr_underline_new(PANGO_UNDERLINE_ERROR);
            PangoAttribute *bold = pango_attr_weight_new(PANGO_WEIGHT_HEAVY);
            line->start_index = bold->start_index = place.offset;
            line->end_index = bold->end_index = place.offset + place.length;
            pango_attr_list_insert(marks, line);
            pango_attr_list_insert(marks, bold);
        }
        gtk_entry_set_attributes(GTK_ENTRY(entry), marks);
        parts_set_faulty(entry, at_fault);
    }
    return expression;
}

static void append_marked(GString *markup, const char *text, int length)
{
    GdkRGBA color = palette_get(COLOR_BAD);
    g_string_append_printf(markup, "<span underline='single' color='#%02x%02x%02x'>%.*s</span>",
                           (int)(color.red * 255), (int)(color.green * 255),
                           (int)(color.blue * 255), length, text);
}

char *parts_mark_value(const NumberReading *reading)
{
    if (reading->slot.undefined)
        return g_markup_escape_text(_("undefined"), -1);
    GString *markup = g_string_new_len(reading->text, reading->wrong_from);
    append_marked(markup, reading->text + reading->wrong_from,
                  reading->wrong_to - reading->wrong_from);
    return g_string_free(g_string_append(markup, reading->text + reading->wrong_to), FALSE);
}

char *parts_mark_bits(const char *bits, const char *other)
{
    GString *markup = g_string_new(NULL);
    gboolean comparable = other && strlen(other) == strlen(bits);
    for (int i = 0; bits[i]; i++) {
        if (comparable && bits[i] != other[i])
            g_string_append_printf(markup, "<b><u>%c</u></b>", bits[i]);
        else
            g_string_append_c(markup, bits[i]);
    }
    return g_string_free(markup, FALSE);
}

const char *parts_chosen_text(GtkWidget *drop_down)
{
    return gtk_string_object_get_string(gtk_drop_down_get_selected_item(GTK_DROP_DOWN(drop_down)));
}

void parts_write_expression(GString *document, GtkWidget *text, GtkWidget *variables)
{
    g_autofree char *both = g_strjoin("\n", gtk_editable_get_text(GTK_EDITABLE(variables)),
                                      gtk_editable_get_text(GTK_EDITABLE(text)), NULL);
    markdown_code(document, "c", g_strstrip(both), 2);
}
