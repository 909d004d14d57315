/* Shows a number bit by bit, and follows as the user flips them or steps to a neighbour. */
#include "precision/bit-inspector.h"

#include "base/number.h"
#include "config.h"
#include "precision/parts.h"

#include <glib/gi18n.h>

#define MAX_BITS 64
#define BITS_IN_A_LINE 32

struct _BitInspector {
    GtkBox parent_instance;
    GtkLabel *title, *fields, *decimal;
    GtkWidget *sides, *cpu, *gpu, *down, *up;
    GtkBox *upper_bits, *lower_bits;
    GtkWidget *bits[MAX_BITS]; /* from the sign down */

    char *subject;
    FloatFormat format;
    guint64 of_side[2]; /* the CPU's bits and the GPU's */
    guint64 shown;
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
        parts_name(button, name);
        gtk_widget_set_tooltip_text(button, name);
        gtk_accessible_update_state(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_STATE_PRESSED, set, -1);
    }
}

static void show_neighbour(BitInspector *self, GtkWidget *button, int direction)
{
    double next = neighbour(self, direction);
    NumberReading reading = number_reading_new((ValueType)self->format, slot_of(next), NULL);
    g_autofree char *label = g_strdup_printf(direction > 0 ? "%s ›" : "‹ %s", reading.text);
    gtk_button_set_label(GTK_BUTTON(button), label);
    gtk_widget_set_sensitive(button, !isnan(next));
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
    gtk_label_set_text(self->title, title);
    gtk_label_set_text(self->fields, fields);
    gtk_label_set_text(self->decimal, decimal);
    update_bits(self);
    show_neighbour(self, self->down, -1);
    show_neighbour(self, self->up, 1);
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
    show_bits(self, self->of_side[gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->gpu))]);
}

static void on_bit(BitInspector *self, GtkWidget *button)
{
    for (int place = 0; place < MAX_BITS; place++)
        if (button == self->bits[place])
            show_bits(self, self->shown ^ bit_at(self, place));
}

static void on_side(BitInspector *self, GtkWidget *button)
{
    show_bits(self, self->of_side[button == self->gpu]);
}

static void on_neighbour(BitInspector *self, GtkWidget *button)
{
    show_bits(self, float_bits(self->format, neighbour(self, button == self->up ? 1 : -1)));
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

static void bit_inspector_finalize(GObject *object)
{
    g_free(BIT_INSPECTOR(object)->subject);
    G_OBJECT_CLASS(bit_inspector_parent_class)->finalize(object);
}

static void bit_inspector_class_init(BitInspectorClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = bit_inspector_finalize;
    use_signal = g_signal_new("use", BIT_TYPE_INSPECTOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);

    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_css_name(widget, "bitinspector");
    gtk_widget_class_install_action(widget, "bits.use", NULL, on_use);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/precision/bit-inspector.ui");
    gtk_widget_class_bind_template_child(widget, BitInspector, title);
    gtk_widget_class_bind_template_child(widget, BitInspector, fields);
    gtk_widget_class_bind_template_child(widget, BitInspector, decimal);
    gtk_widget_class_bind_template_child(widget, BitInspector, sides);
    gtk_widget_class_bind_template_child(widget, BitInspector, cpu);
    gtk_widget_class_bind_template_child(widget, BitInspector, gpu);
    gtk_widget_class_bind_template_child(widget, BitInspector, down);
    gtk_widget_class_bind_template_child(widget, BitInspector, up);
    gtk_widget_class_bind_template_child(widget, BitInspector, upper_bits);
    gtk_widget_class_bind_template_child(widget, BitInspector, lower_bits);
    gtk_widget_class_bind_template_callback(widget, on_side);
    gtk_widget_class_bind_template_callback(widget, on_neighbour);
}

static void bit_inspector_init(BitInspector *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (int place = 0; place < MAX_BITS; place++) {
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", gtk_label_new("0"), NULL);
        g_signal_connect_object(button, "clicked", G_CALLBACK(on_bit), self, G_CONNECT_SWAPPED);
        gtk_box_append(place < BITS_IN_A_LINE ? self->upper_bits : self->lower_bits, button);
        self->bits[place] = button;
    }
    parts_make_prose(self->fields);
    parts_make_prose(self->decimal);
    /* A long decimal breaks anywhere, and a hyphen in it would read as a minus sign. */
    gtk_label_set_wrap_mode(self->decimal, PANGO_WRAP_CHAR);
    g_autoptr(PangoAttrList) plain = pango_attr_list_new();
    pango_attr_list_insert(plain, pango_attr_insert_hyphens_new(FALSE));
    gtk_label_set_attributes(self->decimal, plain);
}
