/* Where a kernel can run: a GPU, the emulator or the CPU, each with its limits. */
#pragma once

#include "device/capability.h"
#include "device/card-model.h"
#include "kernel-code.h"

#include <glib.h>

G_BEGIN_DECLS

typedef enum { DEVICE_GPU, DEVICE_EMULATOR, DEVICE_CPU } DeviceKind;

typedef struct {
    guint x, y, z;
} Dim3;

/* Devices never change and live as long as the program, so any thread may keep a pointer. */
typedef struct {
    DeviceKind kind;
    const char *id;     /* for --device: "gpu:0", "emulator", "emulator:sm_75" or "cpu" */
    const char *name;   /* for people */
    const char *driver; /* "CUDA driver 13.0, runtime 13.0"; NULL unless a GPU */
    int ordinal;        /* CUDA's number for it */
    int capability;     /* 90 for compute capability 9.0; 0 without a card or a model */
    int multiprocessors;
    int clock_khz;
    guint64 memory;
    gboolean has_watchdog;  /* it drives a display, and long launches are killed */
    gboolean can_cooperate; /* it takes cooperative launches */
    gboolean is_integrated; /* its memory is the computer's own, as on a Jetson */
    const char *obstacle;   /* why no built-in kernel runs on this card, or NULL */
    const CardModel *model; /* the card whose limits this emulator gives a user's code, or NULL */

    guint max_block_threads;
    Dim3 max_block, max_grid;
    gsize max_block_shared;
    gsize multiprocessor_shared;
} Device;

/* These never start CUDA. */
const Device *device_emulator(void);
const Device *device_cpu(void);

/* The emulator as each of card_models, and then NULL. */
const Device *const *device_list_models(void);

/* The first call of any of the next five starts CUDA and can take a second: not for the main
 * thread. The list holds every GPU, the emulator and the CPU, and ends with NULL. */
const Device *const *device_list(void);

/* Why the list has no GPU that kernels run on and what to install, or NULL when it has one. */
const char *device_no_gpu_reason(void);

/* The same, but NULL too where there is simply no card, which is an ordinary state. */
const char *device_gpu_trouble(void);

/* A device's id; "gpu"; or "auto": the first GPU that kernels run on, else the emulator. */
const Device *device_find(const char *id, GError **error);

/* Whether the device can run this kernel; if not, LOCKSTEP_ERROR_UNAVAILABLE says why. */
gboolean device_can_run(const Device *device, const KernelCode *code, GError **error);

/* Whether a GPU would run a built-in kernel as it was compiled for cards before `capability`. */
gboolean device_runs_code_older_than(const Device *device, const KernelCode *code, int capability);

/* Whether what it allocates comes out of the computer's own memory. */
static inline gboolean device_uses_host_memory(const Device *device)
{
    return device->kind != DEVICE_GPU || device->is_integrated;
}

/* How much it could allocate now. For a card this is a CUDA call. */
guint64 device_available_memory(const Device *device);

/* What to call this side of a comparison: "GPU", "Emulated GPU" or "CPU". */
const char *device_side_name(const Device *device);

/* One line about it, to go under its name. */
char *device_describe(const Device *device);
char *device_describe_without_driver(const Device *device);

G_END_DECLS
