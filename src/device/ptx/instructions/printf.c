/* nvcc packs printf's arguments one after another, each aligned to its size. As on a card, the
 * format alone says what they are, and the host's C library words each one. */
#include "device/ptx/instructions/printf.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/access.h"

#define MOST_STRING_BYTES (1U << 20) /* all that a card's buffer holds by default */
#define MOST_WIDTH 4096

typedef struct {
    PtxWarp *warp;
    guint lane;
    guint64 next;
    int count;
} Arguments;

char *ptx_read_string(PtxWarp *warp, guint lane, guint64 address)
{
    GString *text = g_string_new(NULL);
    for (const guint8 *letter; text->len < MOST_STRING_BYTES &&
                               (letter = ptx_access_view(warp, lane, address + text->len, 1)) &&
                               *letter;)
        g_string_append_c(text, (char)*letter);
    return g_string_free(text, FALSE);
}

static guint64 take_argument(Arguments *arguments, guint bytes)
{
    guint64 value = 0, address = (arguments->next + bytes - 1) / bytes * bytes;
    const guint8 *stored = ptx_access_view(arguments->warp, arguments->lane, address, bytes);
    if (stored)
        memcpy(&value, stored, bytes);
    arguments->next = address + bytes;
    arguments->count++;
    return value;
}

/* Copies a width or a precision, which "*" takes from the arguments. */
static const char *copy_number(GString *conversion, const char *format, Arguments *arguments)
{
    gint64 number;
    char *end = (char *)format + 1;
    if (*format == '*')
        number = (gint32)take_argument(arguments, 4);
    else if (g_ascii_isdigit(*format))
        number = g_ascii_strtoll(format, &end, 10);
    else
        return format;
    if (number < 0 && g_str_has_suffix(conversion->str, "."))
        g_string_truncate(conversion, conversion->len - 1);
    else if (number != 0)
        g_string_append_printf(conversion, "%d", (int)CLAMP(number, -MOST_WIDTH, MOST_WIDTH));
    return end;
}

/* `conversion` has the flags, width and precision, all of them checked. */
static void append_value(GString *text, GString *conversion, const char *size, char letter,
                         Arguments *arguments)
{
    gboolean is_long = strchr("lzjt", *size) != NULL;
    if (strchr("diouxX", letter))
        g_string_append(conversion, is_long          ? "ll"
                                    : *size != 'h'   ? ""
                                    : size[1] == 'h' ? "hh"
                                                     : "h");
    const char *format = g_string_append_c(conversion, letter)->str;
    if (letter == 's') {
        guint64 address = take_argument(arguments, 8);
        g_autofree char *string = ptx_read_string(arguments->warp, arguments->lane, address);
        g_string_append_printf(text, format, address ? string : "(null)");
    } else if (letter == 'p') {
        g_string_append_printf(text, format, GSIZE_TO_POINTER(take_argument(arguments, 8)));
    } else if (strchr("eEfFgGaA", letter)) {
        g_string_append_printf(text, format, ptx_f64(take_argument(arguments, 8)));
    } else if (is_long && letter != 'c') {
        g_string_append_printf(text, format, (unsigned long long)take_argument(arguments, 8));
    } else {
        g_string_append_printf(text, format, (guint)take_argument(arguments, 4));
    }
}

/* `start` is at a percent sign. Returns what follows its conversion. */
static const char *append_conversion(GString *text, const char *start, Arguments *arguments)
{
    const char *format = start + 1 + strspn(start + 1, "-+ #0");
    g_autoptr(GString) conversion = g_string_new_len(start, format - start);
    format = copy_number(conversion, format, arguments);
    if (*format == '.')
        format = copy_number(g_string_append_c(conversion, '.'), format + 1, arguments);
    const char *size = format;
    format += strspn(format, "hlzjtL");
    if (*format == '%')
        g_string_append_c(text, '%');
    else if (*format && strchr("diouxXcspeEfFgGaA", *format))
        append_value(text, conversion, size, *format, arguments);
    else
        g_string_append_len(text, start, format - start + (*format != '\0'));
    return format + (*format != '\0');
}

int ptx_printf(GString *text, PtxWarp *warp, guint lane, guint64 format, guint64 arguments)
{
    if (!format)
        return -1;
    g_autofree char *whole = ptx_read_string(warp, lane, format);
    Arguments packed = {.warp = warp, .lane = lane, .next = arguments};
    for (const char *rest = whole; *rest;) {
        gsize plain = strcspn(rest, "%");
        g_string_append_len(text, rest, (gssize)plain);
        rest = rest[plain] ? append_conversion(text, rest + plain, &packed) : rest + plain;
    }
    return packed.count;
}
