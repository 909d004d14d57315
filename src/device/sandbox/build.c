#include "device/sandbox/build.h"

#include "base/errors.h"
#include "base/text.h"
#include "config.h"
#include "device/runtime-compiler.h"
#include "device/sandbox/source/unit.h"
#include "device/sandbox/tool.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>

#define REMEMBERED_BUILDS 8
#define MAX_MESSAGES 20
#define IMAGE_FILE "kernel.so"

static const char *const emulator_headers[] = {
    "kernels/emulated-cuda.cuh",  "kernels/emulator-runtime.h", "kernels/prelude/emulator.cuh",
    "kernels/prelude/common.cuh", "kernels/prelude/groups.cuh", "kernels/prelude/halves.cuh",
};

typedef struct {
    char *key;
    GBytes *image;
    char *symbol;
} Remembered;

G_LOCK_DEFINE_STATIC(remembered);
static Remembered remembered[REMEMBERED_BUILDS];

static gboolean recall(const char *key, KernelBuild *build)
{
    G_LOCK(remembered);
    for (int i = 0; i < REMEMBERED_BUILDS && !build->image; i++)
        if (g_strcmp0(remembered[i].key, key) == 0) {
            build->image = g_bytes_ref(remembered[i].image);
            build->symbol = g_strdup(remembered[i].symbol);
        }
    G_UNLOCK(remembered);
    return build->image != NULL;
}

static void remember(const char *key, const KernelBuild *build)
{
    static guint next;
    G_LOCK(remembered);
    Remembered *oldest = &remembered[next++ % REMEMBERED_BUILDS];
    g_free(oldest->key);
    g_free(oldest->symbol);
    g_clear_pointer(&oldest->image, g_bytes_unref);
    *oldest = (Remembered){g_strdup(key), g_bytes_ref(build->image), g_strdup(build->symbol)};
    G_UNLOCK(remembered);
}

/* GCC writes "file:3:5: error: …" and NVRTC "file(3): error: …". */
static gboolean refuse(const KernelProgram *program, const char *log, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(\\S.*?)[:(](\\d+)(?::\\d+|\\))?: (?:fatal |catastrophic )?error[^:]*: (.*)$",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) message = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, log, 0, &match);
    for (int count = 0; count < MAX_MESSAGES && g_match_info_matches(match); count++) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *line = g_strdup_printf(
            "\n%s:%s: %s", g_str_equal(parts[1], UNIT_FILE_NAME) ? program->source_name : parts[1],
            parts[2], parts[3]);
        if (!strstr(message->str, line))
            g_string_append(message, line);
        g_match_info_next(match, NULL);
    }
    if (!message->len)
        g_string_append_printf(message, "\n%s", log);
    return fail(error, LOCKSTEP_ERROR_COMPILE, "%s%s", _("The kernel does not compile."),
                g_strchomp(message->str));
}

static void clear_message(gpointer message)
{
    g_free(((CompileMessage *)message)->text);
}

GArray *compile_messages(const GError *error, const char *source_name)
{
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(CompileMessage));
    g_array_set_clear_func(messages, clear_message);
    g_autofree char *prefix = g_strconcat(source_name, ":", NULL);
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
    for (char **line = lines + 1; *line; line++) {
        char *text = *line;
        guint number =
            g_str_has_prefix(text, prefix) ? g_ascii_strtoull(text + strlen(prefix), &text, 10) : 0;
        CompileMessage message = {number, g_strstrip(g_strdup(number ? text + 1 : *line))};
        g_array_append_val(messages, message);
    }
    return messages;
}

static gboolean compile_for_card(KernelBuild *build, const KernelProgram *program, const char *text,
                                 GError **error)
{
    const char *const names[] = {"card.cuh", "common.cuh", NULL};
    const char *const texts[] = {text_from_resource("kernels/prelude/card.cuh"),
                                 text_from_resource("kernels/prelude/common.cuh"), NULL};
    const char *const options[] = {"--std=c++17",
#ifdef CUDA_INCLUDE_DIR
                                   "-I" CUDA_INCLUDE_DIR,
                                   "-I" CUDA_INCLUDE_DIR "/cccl",
#endif
                                   "-I/usr/local/cuda/include",
                                   "-I/usr/include",
                                   NULL};
    RuntimeSource source = {UNIT_FILE_NAME, text,  options,
                            names,          texts, (const char *const[]){program->entry, NULL}};
    g_autoptr(GError) failure = NULL;
    g_autoptr(RuntimeProgram) compiled =
        runtime_compile(&source, build->device->capability, &failure);
    if (g_error_matches(failure, LOCKSTEP_ERROR, LOCKSTEP_ERROR_COMPILE))
        return refuse(program, failure->message, error);
    if (!compiled) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    build->image = g_steal_pointer(&compiled->image);
    build->symbol = g_strdup(compiled->symbols[0]);
    return TRUE;
}

static gboolean write_sources(const Scratch *scratch, const char *text, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(emulator_headers); i++) {
        const char *header = text_from_resource(emulator_headers[i]);
        if (!scratch_write(scratch, emulator_headers[i], header, strlen(header), error))
            return FALSE;
    }
    return scratch_write(scratch, "unit.cpp", text, strlen(text), error);
}

/* The traced build has ThreadSanitizer's calls but not its library: the tracer answers them. It is
 * not optimised, so that its accesses are exactly those in the source. */
static gboolean compile_for_emulator(KernelBuild *build, const KernelProgram *program,
                                     const char *text, Progress *progress, GError **error)
{
    g_autofree char *command = g_strconcat(
        "g++ -std=c++17 -shared -fPIC -pipe -w -fpermissive -fmax-errors=20 -ffp-contract=off "
        "-fno-strict-aliasing -fwrapv -fno-exceptions -fno-gnu-unique -fvisibility=hidden "
        "-fno-diagnostics-show-caret -fno-stack-protector -U_FORTIFY_SOURCE ",
        build->kind == BUILD_PLAIN
            ? "-O2"
            : "-O0 -gdwarf-4 -g1 -fsanitize=thread --param=tsan-distinguish-volatile=1 "
              "--param=tsan-instrument-func-entry-exit=0",
        " unit.cpp -nodefaultlibs -lgcc -o " IMAGE_FILE, NULL);
    g_auto(GStrv) arguments = g_strsplit(command, " ", -1);
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch || !write_sources(scratch, text, error))
        return FALSE;
    gboolean compiled = FALSE;
    g_autofree char *log =
        tool_run((const char *const *)arguments, scratch, &compiled, progress, error);
    if (!log || !compiled)
        return log && refuse(program, log, error);

    g_autoptr(GFile) file = g_file_new_build_filename(scratch, IMAGE_FILE, NULL);
    build->image = g_file_load_bytes(file, NULL, NULL, error);
    build->symbol = g_strdup("lockstep_entry");
    return build->image != NULL;
}

static char *whole_text(const KernelProgram *program, DeviceTextKind kind, const double *values)
{
    g_autofree char *body = kernel_program_device_text(program, kind, values);
    if (kind == TEXT_FOR_CARD) {
        g_autofree char *includes = kernel_program_includes(program);
        return g_strconcat(includes, "#include \"card.cuh\"\n#line 1 \"" UNIT_FILE_NAME "\"\n",
                           body, NULL);
    }
    /* Lockstep's own kernels ask __CUDACC__ whether they may use PTX; others, whether they exist.
     */
    return g_strdup_printf(
        "#include \"kernels/prelude/emulator.cuh\"\n%s"
        "#line 1 \"" UNIT_FILE_NAME "\"\n%s\n#line %u \"" UNIT_FILE_NAME "\"\n"
        "extern \"C\" [[gnu::visibility(\"default\")]] void lockstep_entry(void "
        "**lockstep_arguments) { emulated::run_thread<&%s>(lockstep_arguments); }\n",
        kernel_program_is_builtin(program) ? ""
                                           : "#define __CUDACC__ 1\n#define __CUDA_ARCH__ 700\n",
        body, program->line, program->entry);
}

static gboolean compile(KernelBuild *build, const KernelProgram *program, DeviceTextKind kind,
                        const double *values, Progress *progress, GError **error)
{
    g_autofree char *text = whole_text(program, kind, values);
    g_autofree char *key = g_strdup_printf("%d %d %s %s", build->kind, build->device->capability,
                                           program->entry, text);
    if (recall(key, build))
        return TRUE;
    if (!(kind == TEXT_FOR_CARD ? compile_for_card(build, program, text, error)
                                : compile_for_emulator(build, program, text, progress, error)))
        return FALSE;
    remember(key, build);
    return TRUE;
}

KernelBuild *kernel_build_new(const KernelProgram *program, KernelBuildKind kind,
                              const Device *card, const double *values, Progress *progress,
                              GError **error)
{
    g_autoptr(KernelBuild) build = g_new0(KernelBuild, 1);
    build->kind = kind;
    build->device = kind == BUILD_FOR_CARD ? card : device_emulator();
    for (guint i = 0; i < program->parameter_count; i++)
        build->is_fixed |= program->parameters[i].is_constant && !isnan(values[i]);

    /* This fails where a constant sizes an array, and then only the fixed form is possible. */
    if (kind == BUILD_TRACED && build->is_fixed &&
        compile(build, program, TEXT_FOR_EMULATOR_ANY_SIZE, values, progress, NULL))
        build->is_fixed = FALSE;
    else if (!compile(build, program, kind == BUILD_FOR_CARD ? TEXT_FOR_CARD : TEXT_FOR_EMULATOR,
                      values, progress, error))
        return NULL;
    return g_steal_pointer(&build);
}

void kernel_build_free(KernelBuild *build)
{
    if (!build)
        return;
    g_clear_pointer(&build->image, g_bytes_unref);
    g_free(build->symbol);
    g_free(build);
}

/* For each address addr2line prints it, and then its place in each function inlined there. */
static void read_lines(const char *output, guint *lines, guint count)
{
    Lines reader = lines_of(span_of(output));
    guint seen = 0;
    for (Span line; lines_next(&reader, &line);) {
        const char *place = g_strstr_len(line.start, (gssize)line.length, "/" UNIT_FILE_NAME ":");
        if (span_has_prefix(line, "0x"))
            seen++;
        else if (place && seen > 0 && seen <= count && !lines[seen - 1])
            lines[seen - 1] = g_ascii_strtoull(strchr(place, ':') + 1, NULL, 10);
    }
}

void kernel_build_find_lines(const KernelBuild *build, const guint32 *offsets, guint *lines,
                             guint count)
{
    memset(lines, 0, count * sizeof *lines);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "addr2line", "-a", "-i", "-e", IMAGE_FILE, NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *address = g_strdup_printf("%#x", offsets[i]);
        g_strv_builder_add(builder, address);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(Scratch) scratch = count ? scratch_new(NULL) : NULL;
    gboolean succeeded = FALSE;
    g_autofree char *output =
        scratch && scratch_write(scratch, IMAGE_FILE, g_bytes_get_data(build->image, NULL),
                                 g_bytes_get_size(build->image), NULL)
            ? tool_run((const char *const *)arguments, scratch, &succeeded, NULL, NULL)
            : NULL;
    if (succeeded)
        read_lines(output, lines, count);
}
