/* Files of every earlier release must still open: add rows and words, raise LAB_FILE_VERSION,
 * and never remove or rename any. */
#include "lab/fields.h"

#include "base/text.h"
#include "lab/lab.h"
#include "life/kernels.h"
#include "matrix/matmul-kernel.h"

#define LINE_BYTES ((gsize)256 << 10)
#define SOURCE_BYTES ((gsize)4 << 20)

/* Each list is in the order of the control that it sets. */
#define CHOICES(name, ...)                                                                         \
    static const char *name(guint index)                                                           \
    {                                                                                              \
        static const char *const words[] = {__VA_ARGS__};                                          \
        return index < G_N_ELEMENTS(words) ? words[index] : NULL;                                  \
    }

CHOICES(tabs, "matrices", "life", "precision")
CHOICES(input_types, "f32", "f64", "f16", "bf16")
CHOICES(cpu_products, "auto", "plain", "openblas")
CHOICES(life_modes, "lockstep", "race", "cpu", "gpu")
CHOICES(life_speeds, "1", "2", "5", "10", "20", "30", "60", "120", "300", "1000", "10000",
        "flat-out")
CHOICES(views, "expression", "sum", "sweep", "compare")
CHOICES(rows, "f16", "bf16", "tf32", "f32", "double-single", "f64", "c", "auto")
CHOICES(cpu_builds, "plain", "fma", "x87")
CHOICES(gpu_builds, "default", "no-fma", "fast-math")
CHOICES(sum_sources, "uniform", "signed", "ones", "tenths", "harmonic", "cancelling", "given")
CHOICES(compared_types, "detect", "f32", "f64", "f16", "bf16")

static const char *matmul_kernel_names(guint index)
{
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++)
        if (index-- == 0)
            return kernel->name;
    return index == 0 ? LAB_OWN_KERNEL : NULL;
}

static const char *life_kernel_names(guint index)
{
    const LifeKernel *kernel = life_kernels(FALSE);
    for (; index > 0 && kernel->name; index--)
        kernel++;
    return kernel->name;
}

const Field lab_fields[] = {
    {"window/tab", FIELD_CHOICE, tabs},

    {"matrices/a", FIELD_MATRIX},
    {"matrices/b", FIELD_MATRIX},
    {"matrices/type", FIELD_CHOICE, input_types},
    {"matrices/kernel", FIELD_CHOICE, matmul_kernel_names},
    {"matrices/cpu-kernel", FIELD_CHOICE, cpu_products},

    {"kernel/name", FIELD_LINE},
    {"kernel/folder", FIELD_PATH},
    {"kernel/source", FIELD_SOURCE},
    {"kernel/block", FIELD_LINE},
    {"kernel/grid", FIELD_LINE},
    {"kernel/arguments", FIELD_LINE},
    {"kernel/function", FIELD_LINE},
    {"kernel/shared", FIELD_LINE},
    {"kernel/seconds", FIELD_LINE},

    {"life/board", FIELD_BOARD},
    {"life/mode", FIELD_CHOICE, life_modes},
    {"life/kernel", FIELD_CHOICE, life_kernel_names},
    {"life/speed", FIELD_CHOICE, life_speeds},

    {"precision/view", FIELD_CHOICE, views},

    {"expression/expression", FIELD_LINE},
    {"expression/variables", FIELD_LINE},
    {"expression/row", FIELD_CHOICE, rows},
    {"expression/cpu", FIELD_CHOICE, cpu_builds},
    {"expression/gpu", FIELD_CHOICE, gpu_builds},

    {"sum/source", FIELD_CHOICE, sum_sources},
    {"sum/count", FIELD_LINE},
    {"sum/numbers", FIELD_TEXT},
    {"sum/file", FIELD_PATH},
    {"sum/file-name", FIELD_LINE},
    {"sum/file-content", FIELD_ATTACHMENT},

    {"sweep/expression", FIELD_LINE},
    {"sweep/variables", FIELD_LINE},
    {"sweep/from", FIELD_LINE},
    {"sweep/to", FIELD_LINE},
    {"sweep/row", FIELD_CHOICE, rows},
    {"sweep/cpu", FIELD_CHOICE, cpu_builds},
    {"sweep/gpu", FIELD_CHOICE, gpu_builds},

    {"compare/first", FIELD_TEXT},
    {"compare/first-file", FIELD_PATH},
    {"compare/first-file-name", FIELD_LINE},
    {"compare/first-file-content", FIELD_ATTACHMENT},
    {"compare/second", FIELD_TEXT},
    {"compare/second-file", FIELD_PATH},
    {"compare/second-file-name", FIELD_LINE},
    {"compare/second-file-content", FIELD_ATTACHMENT},
    {"compare/type", FIELD_CHOICE, compared_types},
    {"compare/tolerance", FIELD_LINE},
    {0},
};

const Field *field_find(const char *key)
{
    for (const Field *field = lab_fields; field->key; field++)
        if (g_ascii_strcasecmp(field->key, key) == 0)
            return field;
    return NULL;
}

gboolean field_find_choice(const Field *field, const char *word, guint *index)
{
    for (*index = 0; field->choice(*index); (*index)++)
        if (span_equals(span_trim(span_of(word)), field->choice(*index)))
            return TRUE;
    return FALSE;
}

gboolean field_holds(const Field *field, const char *text)
{
    return field->kind == FIELD_TEXT || field->kind == FIELD_ATTACHMENT ||
           strlen(text) <= (field->kind == FIELD_SOURCE ? SOURCE_BYTES : LINE_BYTES);
}
