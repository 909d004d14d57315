/* Texture and surface objects, made for the emulator and for the card from one description. */
#include "runtime/array.h"
#include "runtime/card.h"
#include "runtime/profile.h"
#include "runtime/transfer.h"

typedef struct {
    CudaResource resource;
    CudaSampling sampling;
} Texture;

static GHashTable *textures; /* a handle, and its Texture */

static CudaError describe_memory(const CudaResource *resource, PtxImage *image)
{
    TRY(array_check_channels(&resource->channels));
    guint texel_bytes = array_count_channels(&resource->channels) * resource->channels.bits[0] / 8;
    gboolean is_linear = resource->kind == RESOURCE_LINEAR;
    *image = (PtxImage){.address = address_of(resource->pointer),
                        .row_bytes = is_linear ? resource->width : resource->pitch,
                        .width = is_linear ? resource->width / texel_bytes : resource->width,
                        .height = is_linear ? 1 : resource->height,
                        .depth = 1};
    guint64 used_of_row = (guint64)image->width * texel_bytes;
    REQUIRE(
        image->width > 0 && image->height > 0 && used_of_row <= image->row_bytes &&
            (is_linear || image->row_bytes % profile_get(ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) == 0),
        ERROR_INVALID_VALUE);
    Allocation *allocation = allocation_find(image->address);
    if (!allocation)
        return allocation_refuse_pointer(image->address, ERROR_INVALID_VALUE);
    return transfer_check_within(allocation, image->address,
                                 (image->height - 1) * image->row_bytes + used_of_row);
}

static CudaError describe_resource(const CudaResource *resource, PtxTexture *texture,
                                   CardResource *for_card)
{
    REQUIRE(resource && (guint)resource->kind <= RESOURCE_PITCHED, ERROR_INVALID_VALUE);
    *texture = (PtxTexture){.level_count = 1};
    memset(for_card, 0, sizeof *for_card);
    for_card->kind = resource->kind;
    const CudaChannels *channels = &resource->channels;
    if (resource->kind == RESOURCE_ARRAY) {
        REQUIRE(handle_is(resource->array, HANDLE_ARRAY), ERROR_INVALID_HANDLE);
        channels = &resource->array->channels;
        texture->levels[0] = array_get_image(resource->array);
        for_card->array = resource->array->on_card;
    } else if (resource->kind == RESOURCE_MIPMAP) {
        REQUIRE(handle_is(resource->mipmap, HANDLE_MIPMAP), ERROR_INVALID_HANDLE);
        const GPtrArray *levels = resource->mipmap->levels;
        channels = &((Array *)levels->pdata[0])->channels;
        texture->level_count = MIN(levels->len, PTX_TEXTURE_MAX_LEVELS);
        for (guint i = 0; i < texture->level_count; i++)
            texture->levels[i] = array_get_image(levels->pdata[i]);
        for_card->array = resource->mipmap->on_card;
    } else {
        TRY(describe_memory(resource, &texture->levels[0]));
        for_card->address = address_of(resource->pointer);
        for_card->format = array_card_format(channels);
        for_card->channel_count = array_count_channels(channels);
        for_card->width = resource->width;
        for_card->height = resource->kind == RESOURCE_PITCHED ? resource->height : 0;
        for_card->pitch = resource->kind == RESOURCE_PITCHED ? resource->pitch : 0;
    }
    texture->channel_kind = channels->kind;
    texture->channel_count = array_count_channels(channels);
    texture->channel_bytes = channels->bits[0] / 8;
    return SUCCESS;
}

static CudaError describe_sampling(const CudaSampling *sampling, PtxTexture *texture,
                                   CardSampling *for_card)
{
    REQUIRE(sampling, ERROR_INVALID_VALUE);
    if (sampling->is_srgb || sampling->is_seamless)
        call_lack(sampling->is_srgb ? "cudaTextureDesc.sRGB" : "cudaTextureDesc.seamlessCubemap");
    gboolean is_whole = texture->channel_kind != PTX_CHANNEL_FLOAT;
    REQUIRE(!sampling->reads_normalized || texture->channel_bytes < 4, ERROR_INVALID_NORMALIZING);
    REQUIRE(!sampling->filters_linearly || !is_whole || sampling->reads_normalized,
            ERROR_INVALID_FILTER);

    *for_card = (CardSampling){
        .filters_linearly = texture->filters_linearly = sampling->filters_linearly,
        .filters_between_levels = texture->filters_between_levels =
            sampling->filters_between_levels,
        .level_bias = texture->level_bias = sampling->level_bias,
        .least_level = texture->least_level = sampling->least_level,
        .greatest_level = texture->greatest_level = sampling->greatest_level,
        .anisotropy = sampling->anisotropy,
        .flags = (sampling->reads_normalized ? 0 : CARD_READS_INTEGERS) |
                 (sampling->has_normalized_coordinates ? CARD_NORMALIZED_COORDINATES : 0) |
                 (sampling->is_fully_trilinear ? CARD_FULLY_TRILINEAR : 0),
    };
    texture->has_normalized_coordinates = sampling->has_normalized_coordinates;
    texture->reads_normalized = sampling->reads_normalized && is_whole;
    memcpy(texture->border, sampling->border, sizeof texture->border);
    memcpy(for_card->border, sampling->border, sizeof for_card->border);
    for (int axis = 0; axis < 3; axis++) {
        PtxTextureEdge edge = for_card->edges[axis] = sampling->edges[axis];
        REQUIRE((guint)edge <= PTX_EDGE_BORDER, ERROR_INVALID_VALUE);
        /* Only normalized coordinates wrap or mirror. */
        texture->edges[axis] =
            sampling->has_normalized_coordinates || edge == PTX_EDGE_BORDER ? edge : PTX_EDGE_CLAMP;
    }
    return SUCCESS;
}

/* `handle` is the card's already, if there is a card. */
static void keep(guint64 *handle, const PtxTexture *texture, Texture given)
{
    static guint64 made;
    if (!card_get())
        *handle = ++made;
    if (!textures)
        textures = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(textures, pointer_to(*handle), g_memdup2(&given, sizeof given));
    ptx_memory_add_texture(allocation_memory(), *handle, texture);
}

static CudaError find(guint64 handle, const Texture **found)
{
    *found = textures ? g_hash_table_lookup(textures, pointer_to(handle)) : NULL;
    return refuse(*found ? SUCCESS : ERROR_INVALID_VALUE);
}

static CudaError destroy(guint64 handle, gboolean is_surface)
{
    const Texture *texture;
    if (handle == 0)
        return SUCCESS;
    TRY(find(handle, &texture));
    g_hash_table_remove(textures, pointer_to(handle));
    ptx_memory_remove_texture(allocation_memory(), handle);
    const Card *card = card_get();
    if (!card)
        return SUCCESS;
    return refuse(is_surface ? card->cuSurfObjectDestroy(handle)
                             : card->cuTexObjectDestroy(handle));
}

CudaError cudaCreateTextureObject(guint64 *handle, const CudaResource *resource,
                                  const CudaSampling *sampling, const void *view)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle, ERROR_INVALID_VALUE);
    if (view)
        call_lack("cudaResourceViewDesc");
    PtxTexture texture;
    CardResource card_resource;
    CardSampling card_sampling;
    TRY(describe_resource(resource, &texture, &card_resource));
    TRY(describe_sampling(sampling, &texture, &card_sampling));
    /* Linear memory is fetched by index, and gives 0 outside. */
    if (resource->kind == RESOURCE_LINEAR) {
        texture.edges[0] = PTX_EDGE_BORDER;
        memset(texture.border, 0, sizeof texture.border);
    }
    if (card_get())
        TRY(refuse(card_get()->cuTexObjectCreate(handle, &card_resource, &card_sampling, NULL)));
    keep(handle, &texture, (Texture){.resource = *resource, .sampling = *sampling});
    return SUCCESS;
}

CudaError cudaCreateSurfaceObject(guint64 *handle, const CudaResource *resource)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle && resource && resource->kind == RESOURCE_ARRAY, ERROR_INVALID_VALUE);
    PtxTexture texture;
    CardResource card_resource;
    TRY(describe_resource(resource, &texture, &card_resource));
    if (card_get())
        TRY(refuse(card_get()->cuSurfObjectCreate(handle, &card_resource)));
    resource->array->has_surface = TRUE;
    keep(handle, &texture, (Texture){.resource = *resource});
    return SUCCESS;
}

CudaError cudaDestroyTextureObject(guint64 handle)
{
    BEGIN_DEVICE_CALL();
    return destroy(handle, FALSE);
}

CudaError cudaDestroySurfaceObject(guint64 handle)
{
    BEGIN_DEVICE_CALL();
    return destroy(handle, TRUE);
}

/* Also cudaGetSurfaceObjectResourceDesc. */
CudaError cudaGetTextureObjectResourceDesc(CudaResource *resource, guint64 handle)
{
    BEGIN_CALL();
    const Texture *texture;
    REQUIRE(resource, ERROR_INVALID_VALUE);
    TRY(find(handle, &texture));
    *resource = texture->resource;
    return SUCCESS;
}

CudaError cudaGetTextureObjectTextureDesc(CudaSampling *sampling, guint64 handle)
{
    BEGIN_CALL();
    const Texture *texture;
    REQUIRE(sampling, ERROR_INVALID_VALUE);
    TRY(find(handle, &texture));
    *sampling = texture->sampling;
    return SUCCESS;
}
