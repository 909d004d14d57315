/* Loads the driver, and keeps the card's context current on whichever thread calls. */
#include "runtime/card.h"

#include "runtime/call.h"
#include "runtime/error-names.h"

#include <dlfcn.h>

#define LINK_PTX 1           /* CU_JIT_INPUT_PTX */
#define JIT_MOST_REGISTERS 0 /* CU_JIT_MAX_REGISTERS */

static Card card;
static void *context;
static void *started, *ended; /* events around a launch */

static void load_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        call_lack("libcuda.so.1");
#define LOAD(name, ...)                                                                            \
    if (!(card.name = (CudaError(*)(__VA_ARGS__))dlsym(library, #name)))                           \
        call_lack(#name);
    CARD_FUNCTIONS(LOAD)
}

static CudaError open_context(void)
{
    TRY(card.cuInit(0));
    TRY(card.cuDeviceGet(&card.device, recorder_settings()->card));
    return card.cuDevicePrimaryCtxRetain(&context, card.device);
}

const Card *card_get(void)
{
    if (recorder_settings()->card == JOURNAL_NO_CARD)
        return NULL;
    if (!card.cuInit)
        load_driver();
    if (!context) {
        CudaError error = open_context();
        if (refuse(error) != SUCCESS)
            call_lack(error_name(error));
    }
    card.cuCtxSetCurrent(context);
    return &card;
}

CudaError card_reset(void)
{
    CudaError error = card_get()->cuDevicePrimaryCtxReset_v2(card.device);
    context = started = ended = NULL;
    return error;
}

static CudaError link_texts(void *link, const GPtrArray *texts, void **module)
{
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        TRY(card.cuLinkAddData_v2(link, LINK_PTX, text, strlen(text) + 1, NULL, 0, NULL, NULL));
    }
    void *image;
    gsize size;
    TRY(card.cuLinkComplete(link, &image, &size));
    return card.cuModuleLoadData(module, image);
}

CudaError card_link(const GPtrArray *texts, guint most_registers, void **module)
{
    int option = JIT_MOST_REGISTERS;
    void *link, *value = GUINT_TO_POINTER(most_registers);
    TRY(card_get()->cuLinkCreate_v2(most_registers > 0, &option, &value, &link));
    CudaError error = link_texts(link, texts, module);
    card.cuLinkDestroy(link);
    return error;
}

CudaError card_run(void *function, const Launch *launch, void **arguments, CudaError *ending,
                   double *seconds)
{
    card_get();
    if (!ended) {
        TRY(card.cuEventCreate(&started, 0));
        TRY(card.cuEventCreate(&ended, 0));
    }
    Dim3 grid = launch->grid, block = launch->block;
    TRY(card.cuEventRecord(started, NULL));
    if (launch->cooperative)
        TRY(card.cuLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y,
                                           block.z, launch->shared_bytes, NULL, arguments));
    else
        TRY(card.cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                                launch->shared_bytes, NULL, arguments, NULL));

    /* From here on, any error is the kernel's, and the wait returns it again. */
    card.cuEventRecord(ended, NULL);
    *ending = card.cuCtxSynchronize();
    float milliseconds = 0;
    if (*ending == SUCCESS)
        TRY(card.cuEventElapsedTime(&milliseconds, started, ended));
    *seconds = milliseconds * 1e-3;
    return SUCCESS;
}
