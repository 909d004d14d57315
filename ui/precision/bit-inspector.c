#include "precision/bit-inspector.h"

#include "base/number.h"
#include "precision/parts.h"

#include <glib/gi18n.h>

#define MAX_BITS 64
#define BITS_IN_A_LINE 32

struct _BitInspector {
    GtkBox parent_instance;
    GtkWidget *title, *sides, *side[2], *bits[MAX_BITS], *fields, *decimal, *neighbours[2];
    char *subject;
    FloatFormat format;
    guint64 shown, of_side[2];
};

G_DEFINE_FINAL_TYPE(BitInspector, bit_inspector, GTK_TYPE_BOX)

static guint use_signal;

static int width_of(FloatFormat format)
{
    return float_traits(format)->exponent_bits + float_traits(format)->precision;
}

static guint64 bit_at(BitInspector *self, int place)
{
    return G_GUINT64_CONSTANT(1) << (width_of(self->format) - 1 - place);
}

/* The next number down (−1) or up (1). An infinity has one on its finite side only. */
static double neighbour(BitInspector *self, int direction)
{
    double value = float_from_bits(self->format, self->shown);
    if (value == 0)
        return direction * float_from_bits(self->format, 1);
    int step = (value > 0) == (direction > 0) ? 1 : -1;
    return isnan(value) ? NAN : float_from_bits(self->format, self->shown + step);
}

static char *describe_fields(BitInspector *self, double value)
{
    const FloatTraits *traits = float_traits(self->format);
    int exponent =
        (int)(self->shown >> (traits->precision - 1)) & ((1 << traits->exponent_bits) - 1);
    int bias = 1 - traits->min_exponent, power = MAX(exponent, 1) - bias;
    if (!isfinite(value))
        return g_strdup(_("An exponent of all ones is infinity, or NaN if the fraction is not 0."));
    const char *sign = signbit(value) ? "−" : "+";
    if (value == 0)
        return g_strdup_printf(_("sign %s   exponent and fraction of all zeros: zero"), sign);
    double fraction = ldexp(fabs(value), -power);
    const char *digits = NUMBER_DIGITS(self->format == FLOAT_F64 ? 17 : 9, fraction);
    return exponent ? g_strdup_printf(_("sign %s   exponent %d − %d = %d   fraction %s"), sign,
                                      exponent, bias, power, digits)
                    : g_strdup_printf(_("sign %s   exponent %d (subnormal)   fraction %s"), sign,
                                      power, digits);
}

static void update_bits(BitInspector *self)
{
    int exponent_bits = float_traits(self->format)->exponent_bits;
    for (int place = 0; place < MAX_BITS; place++) {
        GtkWidget *button = self->bits[place];
        gtk_widget_set_visible(button, place < width_of(self->format));
        if (place >= width_of(self->format))
            continue;
        gboolean set = (self->shown & bit_at(self, place)) != 0;
        gboolean differs = ((self->of_side[0] ^ self->of_side[1]) & bit_at(self, place)) != 0;
        gtk_label_set_text(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))), set ? "1" : "0");
        const char *field = place == 0 ? "sign" : place <= exponent_bits ? "exponent" : "fraction";
        gtk_widget_set_css_classes(
            button, (const char *[]){field, place == 0 || place == exponent_bits ? "last" : "inner",
                                     differs ? "differs" : NULL, NULL});
        g_autofree char *name = g_strdup_printf(place == 0               ? _("Sign, bit %d")
                                                : place <= exponent_bits ? _("Exponent, bit %d")
                                                                         : _("Fraction, bit %d"),
                                                width_of(self->format) - 1 - place);
        parts_name(button, name, name);
        gtk_accessible_update_state(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_STATE_PRESSED, set, -1);
    }
}

static void show_bits(BitInspector *self, guint64 bits)
{
    self->shown = bits;
    double value = float_from_bits(self->format, bits);
    gboolean is_original = bits == self->of_side[0] || bits == self->of_side[1];
    g_autofree char *title =
        g_strdup_printf(is_original ? _("Bits of %s") : _("Bits of %s, changed"), self->subject);
    g_autofree char *fields = describe_fields(self, value), *digits = digits_in_full(value);
    g_autofree char *decimal = g_strconcat("= ", digits, NULL);
    gtk_label_set_text(GTK_LABEL(self->title), title);
    gtk_label_set_text(GTK_LABEL(self->fields), fields);
    gtk_label_set_text(GTK_LABEL(self->decimal), decimal);
    update_bits(self);
    for (int i = 0; i < 2; i++) {
        double next = neighbour(self, 2 * i - 1);
        NumberReading reading = number_reading_new((ValueType)self->format, slot_of(next), NULL);
        g_autofree char *label = g_strdup_printf(i ? "%s ›" : "‹ %s", reading.text);
        gtk_button_set_label(GTK_BUTTON(self->neighbours[i]), label);
        gtk_widget_set_sensitive(self->neighbours[i], !isnan(next));
    }
}

void bit_inspector_show(BitInspector *self, const char *title, FloatFormat format, double cpu,
                        const double *gpu)
{
    g_free(self->subject);
    self->subject = g_strdup(title);
    self->format = format;
    self->of_side[0] = float_bits(format, cpu);
    self->of_side[1] =
        gpu && !(isnan(cpu) && isnan(*gpu)) ? float_bits(format, *gpu) : self->of_side[0];
    gtk_widget_set_visible(self->sides, self->of_side[0] != self->of_side[1]);
    show_bits(self, self->of_side[gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->side[1]))]);
}

static void on_clicked(BitInspector *self, GtkWidget *button)
{
    for (int place = 0; place < MAX_BITS; place++)
        if (button == self->bits[place])
            show_bits(self, self->shown ^ bit_at(self, place));
    for (int i = 0; i < 2; i++) {
        if (button == self->side[i])
            show_bits(self, self->of_side[i]);
        else if (button == self->neighbours[i])
            show_bits(self, float_bits(self->format, neighbour(self, 2 * i - 1)));
    }
}

static void on_use(GtkWidget *widget, const char *action, GVariant *parameter)
{
    BitInspector *self = BIT_INSPECTOR(widget);
    NumberReading reading = number_reading_new(
        (ValueType)self->format, slot_of(float_from_bits(self->format, self->shown)), NULL);
    g_autofree char *text = g_strdup_printf(
        "%s(0x%s)", self->format < FLOAT_TF32 ? float_traits(self->format)->name : "bits",
        reading.bits);
    g_signal_emit(self, use_signal, 0, text);
}

static GtkWidget *clickable(BitInspector *self, GtkWidget *button)
{
    g_signal_connect_object(button, "clicked", G_CALLBACK(on_clicked), self, G_CONNECT_SWAPPED);
    return button;
}

static void bit_inspector_finalize(GObject *object)
{
    g_free(BIT_INSPECTOR(object)->subject);
    G_OBJECT_CLASS(bit_inspector_parent_class)->finalize(object);
}

static void bit_inspector_class_init(BitInspectorClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = bit_inspector_finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "bitinspector");
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "bits.use", NULL, on_use);
    use_signal = g_signal_new("use", BIT_TYPE_INSPECTOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void bit_inspector_init(BitInspector *self)
{
    GtkWidget *lines[] = {gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0),
                          gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0)};
    for (int place = 0; place < MAX_BITS; place++) {
        self->bits[place] =
            clickable(self, g_object_new(GTK_TYPE_BUTTON, "child", gtk_label_new("0"), NULL));
        gtk_box_append(GTK_BOX(lines[place / BITS_IN_A_LINE]), self->bits[place]);
    }
    for (int i = 0; i < 2; i++) {
        self->side[i] = clickable(self, gtk_toggle_button_new_with_label(i ? "GPU" : "CPU"));
        self->neighbours[i] = parts_style(clickable(self, gtk_button_new()), "flat neighbour");
        gtk_widget_set_tooltip_text(self->neighbours[i],
                                    i ? _("The next number up") : _("The next number down"));
    }
    gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(self->side[1]), GTK_TOGGLE_BUTTON(self->side[0]));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->side[0]), TRUE);
    g_object_set(self->neighbours[1], "hexpand", TRUE, "halign", GTK_ALIGN_END, NULL);
    self->sides = parts_style(ROW(0, self->side[0], self->side[1]), "linked");
    self->title = parts_label("", "heading");
    g_object_set(self->title, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                 "max-width-chars", 1, NULL);
    self->fields = parts_paragraph("caption dim-label");
    self->decimal = parts_paragraph("monospace caption");
    g_object_set(self->fields, "max-width-chars", 1, NULL);
    g_object_set(self->decimal, "max-width-chars", 1, "wrap-mode", PANGO_WRAP_CHAR, NULL);
    g_autoptr(PangoAttrList) plain = pango_attr_list_new();
    pango_attr_list_insert(plain, pango_attr_insert_hyphens_new(FALSE));
    gtk_label_set_attributes(GTK_LABEL(self->decimal), plain);

    GtkWidget *use = parts_style(parts_button(_("Use"), "bits.use"), "flat");
    gtk_widget_set_tooltip_text(use, _("Put this number into the expression, at the cursor"));
    gtk_box_append(GTK_BOX(self),
                   COLUMN(5, ROW(6, self->title, self->sides, use),
                          parts_style(COLUMN(2, lines[0], lines[1]), "bits"), self->fields,
                          self->decimal, ROW(0, self->neighbours[0], self->neighbours[1])));
    gtk_widget_set_hexpand(GTK_WIDGET(self), FALSE);
}
