/* The calls that make, describe and free arrays and mipmaps. */
#include "runtime/array.h"

#include "runtime/card.h"
#include "runtime/profile.h"
#include "runtime/stream.h"

#define ALL_FLAGS 0xf
#define LAST_PLAIN_KIND 3 /* cudaChannelFormatKindNone; packed and compressed kinds follow */

static GList *arrays, *mipmaps;

guint array_count_channels(const CudaChannels *channels)
{
    guint count = 0;
    while (count < 4 && channels->bits[count])
        count++;
    return count;
}

CudaError array_check_channels(const CudaChannels *channels)
{
    REQUIRE(channels, ERROR_INVALID_VALUE);
    if (channels->kind > LAST_PLAIN_KIND)
        call_lack("cudaChannelFormatKindNV12, Normalized and BlockCompressed");
    guint count = array_count_channels(channels);
    int bits = channels->bits[0];
    gboolean is_valid =
        count != 3 && (guint)channels->kind <= PTX_CHANNEL_FLOAT &&
        (bits == 32 || bits == 16 || (bits == 8 && channels->kind != PTX_CHANNEL_FLOAT));
    for (guint i = 0; i < 4; i++)
        is_valid &= channels->bits[i] == (i < count ? bits : 0);
    return refuse(is_valid ? SUCCESS : ERROR_INVALID_CHANNELS);
}

int array_card_format(const CudaChannels *channels)
{
    static const int formats[][3] = {
        [PTX_CHANNEL_SIGNED] = {0x08, 0x09, 0x0a},
        [PTX_CHANNEL_UNSIGNED] = {0x01, 0x02, 0x03},
        [PTX_CHANNEL_FLOAT] = {0, 0x10, 0x20},
    };
    return formats[channels->kind][channels->bits[0] / 16];
}

PtxImage array_get_image(const Array *array)
{
    return (PtxImage){.address = array->texels->about.address,
                      .row_bytes = array->extent.x * array->texel_bytes,
                      .width = array->extent.x,
                      .height = MAX(array->extent.y, 1),
                      .depth = MAX(array->extent.z, 1)};
}

CudaPitchedPointer array_get_memory(const Array *array)
{
    PtxImage image = array_get_image(array);
    return (CudaPitchedPointer){.pointer = pointer_to(image.address),
                                .pitch = image.row_bytes,
                                .width = image.width,
                                .height = image.height};
}

static CudaError check_shape(const CudaChannels *channels, CudaExtent extent, guint flags)
{
    TRY(array_check_channels(channels));
    if (flags > ALL_FLAGS)
        call_lack("cudaArraySparse and cudaArrayDeferredMapping");
    REQUIRE(extent.x > 0 && extent.x <= (gsize)profile_get(ATTRIBUTE_TEXTURE_2D_WIDTH) &&
                extent.y <= (gsize)profile_get(ATTRIBUTE_TEXTURE_2D_HEIGHT) &&
                extent.z <= (gsize)profile_get(ATTRIBUTE_TEXTURE_3D_DEPTH),
            ERROR_INVALID_VALUE);
    REQUIRE(flags & ARRAY_LAYERED ? extent.z > 0 : extent.y > 0 || extent.z == 0,
            ERROR_INVALID_VALUE);
    REQUIRE(!(flags & ARRAY_CUBE) || (extent.x == extent.y && extent.z > 0 && extent.z % 6 == 0),
            ERROR_INVALID_VALUE);
    return SUCCESS;
}

static CardArrayShape shape_for_card(const CudaChannels *channels, CudaExtent extent, guint flags)
{
    return (CardArrayShape){.width = extent.x,
                            .height = extent.y,
                            .depth = extent.z,
                            .format = array_card_format(channels),
                            .channel_count = array_count_channels(channels),
                            .flags = flags};
}

static CudaError array_new(const CudaChannels *channels, CudaExtent extent, guint flags,
                           Array **made)
{
    Array array = {.channels = *channels,
                   .texel_bytes = array_count_channels(channels) * channels->bits[0] / 8,
                   .extent = extent,
                   .flags = flags};
    guint64 row_bytes = extent.x * array.texel_bytes;
    JournalAllocation about = {.kind = JOURNAL_MEMORY_ARRAY,
                               .bytes = row_bytes * MAX(extent.y, 1) * MAX(extent.z, 1),
                               .pitch = row_bytes,
                               .row_bytes = row_bytes};
    TRY(allocation_new(about, 0, &array.texels));
    array.texels->is_written = TRUE;
    *made = handle_add(g_memdup2(&array, sizeof array), HANDLE_ARRAY);
    arrays = g_list_prepend(arrays, *made);
    return SUCCESS;
}

static void array_free(gpointer data)
{
    Array *array = data;
    if (array->texels)
        allocation_free(array->texels);
    if (array->on_card && !array->is_level)
        card_get()->cuArrayDestroy(array->on_card);
    arrays = g_list_remove(arrays, array);
    handle_remove(array);
    g_free(array);
}

static void mipmap_free(Mipmap *mipmap)
{
    g_ptr_array_unref(mipmap->levels);
    if (mipmap->on_card)
        card_get()->cuMipmappedArrayDestroy(mipmap->on_card);
    mipmaps = g_list_remove(mipmaps, mipmap);
    handle_remove(mipmap);
    g_free(mipmap);
}

void array_forget_all(void)
{
    for (GList *link = arrays; link; link = link->next)
        *(Array *)link->data = (Array){.texels = NULL};
    while (mipmaps) {
        ((Mipmap *)mipmaps->data)->on_card = NULL;
        mipmap_free(mipmaps->data);
    }
    while (arrays)
        array_free(arrays->data);
}

static CudaError bring_level(const Array *array, gboolean to_card)
{
    PtxImage image = array_get_image(array);
    CardCopySide texels = {.kind = CARD_COPY_MEMORY,
                           .address = image.address,
                           .pitch = image.row_bytes,
                           .height = image.height};
    CardCopySide own = {.kind = CARD_COPY_ARRAY, .array = array->on_card};
    return card_get()->cuMemcpy3D_v2(&(CardCopy){.from = to_card ? texels : own,
                                                 .to = to_card ? own : texels,
                                                 .row_bytes = image.row_bytes,
                                                 .height = image.height,
                                                 .depth = image.depth});
}

CudaError array_send_to_card(void)
{
    for (GList *link = arrays; link; link = link->next) {
        Array *array = link->data;
        if (array->texels->is_written)
            TRY(bring_level(array, TRUE));
        array->texels->is_written = FALSE;
    }
    return SUCCESS;
}

CudaError array_fetch_from_card(void)
{
    for (GList *link = arrays; link; link = link->next)
        if (((Array *)link->data)->has_surface)
            TRY(bring_level(link->data, FALSE));
    return SUCCESS;
}

CudaChannels cudaCreateChannelDesc(int x, int y, int z, int w, int kind)
{
    return (CudaChannels){.bits = {x, y, z, w}, .kind = kind};
}

CudaError cudaMalloc3DArray(Array **array, const CudaChannels *channels, CudaExtent extent,
                            guint flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(array, ERROR_INVALID_VALUE);
    TRY(check_shape(channels, extent, flags));
    TRY(array_new(channels, extent, flags, array));
    CardArrayShape shape = shape_for_card(channels, extent, flags);
    CudaError error =
        card_get() ? card_get()->cuArray3DCreate_v2(&(*array)->on_card, &shape) : SUCCESS;
    if (error != SUCCESS)
        g_clear_pointer(array, array_free);
    return refuse(error);
}

CudaError cudaMallocArray(Array **array, const CudaChannels *channels, gsize width, gsize height,
                          guint flags)
{
    BEGIN_CALL();
    return cudaMalloc3DArray(array, channels, (CudaExtent){.x = width, .y = height}, flags);
}

CudaError cudaFreeArray(Array *array)
{
    BEGIN_DEVICE_CALL();
    if (!array)
        return SUCCESS;
    REQUIRE(handle_is(array, HANDLE_ARRAY) && !array->is_level, ERROR_INVALID_HANDLE);
    TRY(stream_wait_for_all());
    array_free(array);
    return SUCCESS;
}

CudaError cudaArrayGetInfo(CudaChannels *channels, CudaExtent *extent, guint *flags, Array *array)
{
    BEGIN_CALL();
    REQUIRE(handle_is(array, HANDLE_ARRAY), ERROR_INVALID_HANDLE);
    if (channels)
        *channels = array->channels;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return SUCCESS;
}

CudaError cudaGetChannelDesc(CudaChannels *channels, Array *array)
{
    BEGIN_CALL();
    return cudaArrayGetInfo(channels, NULL, NULL, array);
}

static gsize halve(gsize length)
{
    return length > 1 ? length / 2 : length;
}

static CudaError add_levels(Mipmap *mipmap, const CudaChannels *channels, CudaExtent extent,
                            guint count, guint flags)
{
    gboolean has_depth = !(flags & (ARRAY_LAYERED | ARRAY_CUBE));
    count = CLAMP(count, 1, g_bit_storage(MAX(MAX(extent.x, extent.y), has_depth ? extent.z : 0)));
    const Card *card = card_get();
    CardArrayShape shape = shape_for_card(channels, extent, flags);
    if (card)
        TRY(refuse(card->cuMipmappedArrayCreate(&mipmap->on_card, &shape, count)));
    for (guint i = 0; i < count; i++) {
        Array *level;
        TRY(array_new(channels, extent, flags, &level));
        level->is_level = TRUE;
        g_ptr_array_add(mipmap->levels, level);
        if (card)
            TRY(refuse(card->cuMipmappedArrayGetLevel(&level->on_card, mipmap->on_card, i)));
        extent = (CudaExtent){.x = halve(extent.x),
                              .y = halve(extent.y),
                              .z = has_depth ? halve(extent.z) : extent.z};
    }
    return SUCCESS;
}

CudaError cudaMallocMipmappedArray(Mipmap **mipmap, const CudaChannels *channels, CudaExtent extent,
                                   guint level_count, guint flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(mipmap, ERROR_INVALID_VALUE);
    TRY(check_shape(channels, extent, flags));
    *mipmap = handle_add(g_new0(Mipmap, 1), HANDLE_MIPMAP);
    (*mipmap)->levels = g_ptr_array_new_with_free_func(array_free);
    mipmaps = g_list_prepend(mipmaps, *mipmap);
    CudaError error = add_levels(*mipmap, channels, extent, level_count, flags);
    if (error != SUCCESS)
        g_clear_pointer(mipmap, mipmap_free);
    return error;
}

CudaError cudaGetMipmappedArrayLevel(Array **array, Mipmap *mipmap, guint level)
{
    BEGIN_CALL();
    REQUIRE(handle_is(mipmap, HANDLE_MIPMAP), ERROR_INVALID_HANDLE);
    REQUIRE(array && level < mipmap->levels->len, ERROR_INVALID_VALUE);
    *array = mipmap->levels->pdata[level];
    return SUCCESS;
}

CudaError cudaFreeMipmappedArray(Mipmap *mipmap)
{
    BEGIN_DEVICE_CALL();
    if (!mipmap)
        return SUCCESS;
    REQUIRE(handle_is(mipmap, HANDLE_MIPMAP), ERROR_INVALID_HANDLE);
    TRY(stream_wait_for_all());
    mipmap_free(mipmap);
    return SUCCESS;
}
