/* Texture and surface objects. An instruction's address is the object's handle, and the vector
 * after it holds any layer and then the coordinates. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/instructions/sampling.h"
#include "device/ptx/machine/access.h"
#include "device/ptx/machine/grid.h"

#include <math.h>

static const struct {
    guint axes;
    gboolean has_layers, is_cube;
} geometries[] = {
    [PTX_1D] = {.axes = 1},
    [PTX_2D] = {.axes = 2},
    [PTX_3D] = {.axes = 3},
    [PTX_LAYERS_1D] = {.axes = 1, .has_layers = TRUE},
    [PTX_LAYERS_2D] = {.axes = 2, .has_layers = TRUE},
    [PTX_CUBE] = {.axes = 3, .is_cube = TRUE},
    [PTX_LAYERS_CUBE] = {.axes = 3, .has_layers = TRUE, .is_cube = TRUE},
};

static guint handle_group(const PtxInstruction *instruction)
{
    return instruction->result_count > 0;
}

static void stop_at(PtxWarp *warp, guint lane, guint64 address, gboolean is_write)
{
    ptx_warp_stop(warp, lane, PTX_ILLEGAL_ADDRESS, NULL);
    PtxOutcome *outcome = &warp->block->outcome;
    outcome->access =
        (PtxStray){.place = outcome->place, .is_write = is_write, .address = address, .count = 1};
}

/* An instruction's handles and coordinates, in every lane. */
typedef struct {
    guint64 handles[PTX_WARP_SIZE], layers[PTX_WARP_SIZE], coordinates[3][PTX_WARP_SIZE];
    guint64 handle; /* the last one looked up */
    const PtxTexture *texture;
} Places;

static void read_places(Places *places, const PtxWarp *warp, const PtxInstruction *instruction)
{
    const PtxOperand *operand = ptx_group(instruction, handle_group(instruction));
    PtxGeometry geometry = instruction->form.geometry;
    places->texture = NULL;
    ptx_read(warp->registers, operand++, places->handles);
    if (geometries[geometry].has_layers)
        ptx_read(warp->registers, operand++, places->layers);
    for (guint axis = 0; axis < geometries[geometry].axes; axis++)
        ptx_read(warp->registers, operand++, places->coordinates[axis]);
}

/* FALSE, with the launch stopped, if the handle is no object's. */
static gboolean begin_sample(PtxSample *sample, Places *places, PtxWarp *warp, const PtxForm *form,
                             guint lane)
{
    if (!places->texture || places->handle != places->handles[lane]) {
        places->handle = places->handles[lane];
        places->texture =
            ptx_memory_find_texture(warp->block->grid->request->memory, places->handle);
    }
    if (!places->texture) {
        stop_at(warp, lane, places->handle, FALSE);
        return FALSE;
    }
    *sample = (PtxSample){
        .warp = warp,
        .lane = lane,
        .texture = places->texture,
        .axes = geometries[form->geometry].axes,
        .plane = geometries[form->geometry].has_layers ? (guint)places->layers[lane] : 0,
        .is_normalized = places->texture->has_normalized_coordinates,
    };
    for (guint axis = 0; axis < sample->axes; axis++) {
        guint64 bits = places->coordinates[axis][lane];
        sample->place[axis] = form->types[1] == PTX_F32 ? ptx_f32(bits) : (double)(gint32)bits;
    }
    if (geometries[form->geometry].is_cube)
        ptx_sample_aim_at_cube(sample);
    return TRUE;
}

static double read_float(const PtxSample *sample, const PtxOperand *operand)
{
    return ptx_f32(ptx_read_lane(sample->warp->registers, operand, sample->lane));
}

/* It is given outright, or by how far the place moves from one pixel to the next, in x and y. */
static double level_of(const PtxSample *sample, const PtxInstruction *instruction)
{
    if (instruction->group_count < 5)
        return instruction->group_count == 4 ? read_float(sample, ptx_group(instruction, 3)) : 0;
    const PtxImage *image = &sample->texture->levels[0];
    const double sides[3] = {image->width, image->height, image->depth};
    double longest = 0;
    for (guint group = 3; group < 5; group++) {
        double length = 0;
        for (guint axis = 0; axis < MIN(sample->axes, instruction->group_sizes[group]); axis++)
            length = hypot(length,
                           sides[axis] * read_float(sample, ptx_group(instruction, group) + axis));
        longest = fmax(longest, length);
    }
    return log2(longest);
}

/* The texture says whether a channel is a float. The instruction only says how wide it is. */
static guint64 channel_bits(const PtxTexture *texture, PtxType type, double value)
{
    if (texture->channel_kind != PTX_CHANNEL_FLOAT && !texture->reads_normalized)
        return (guint64)(gint64)value;
    return ptx_real_to_bits(type == PTX_F16 ? PTX_F16 : PTX_F32, value, PTX_TO_NEAREST);
}

static void sample_texture(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    const char *spelling = instruction->opcode->spelling;
    gboolean gathers = g_str_has_prefix(spelling, "tld4");
    guint64 results[PTX_CHANNELS][PTX_WARP_SIZE] = {0};
    Places places;
    read_places(&places, warp, instruction);
    FOR_LANES_IN (lane, lanes) {
        PtxSample sample;
        double channels[PTX_CHANNELS];
        if (!begin_sample(&sample, &places, warp, &instruction->form, lane))
            return;
        if (gathers)
            ptx_sample_corners(&sample, (guint)strcspn("rgba", spelling + strlen("tld4.")),
                               channels);
        else if (instruction->form.types[1] == PTX_F32)
            ptx_sample_at_level(&sample, level_of(&sample, instruction), channels);
        else
            ptx_sample_texel(&sample, channels);
        for (guint i = 0; i < (gathers ? PTX_CHANNELS : sample.texture->channel_count); i++)
            results[i][lane] = channel_bits(sample.texture, instruction->form.type, channels[i]);
    }
    for (guint i = 0; i < instruction->result_count; i++)
        ptx_write(warp->registers, &instruction->operands[i], results[i], lanes);
}

/* A surface's x is in bytes. FALSE if the place is outside, and the form does not clamp it. */
static gboolean find_on_surface(const PtxSample *sample, const PtxForm *form, guint bytes,
                                guint64 *address)
{
    const PtxTexture *surface = sample->texture;
    const PtxImage *image = &surface->levels[0];
    const double lasts[3] = {
        (double)image->width * surface->channel_count * surface->channel_bytes - bytes,
        image->height - 1, image->depth - 1};
    const double place[3] = {sample->place[0], sample->place[1],
                             sample->axes == 3 ? sample->place[2] : sample->plane};
    guint64 index[3];
    gboolean is_inside = TRUE;
    for (guint axis = 0; axis < 3; axis++) {
        is_inside &= place[axis] >= 0 && place[axis] <= lasts[axis];
        index[axis] = (guint64)fmax(fmin(place[axis], lasts[axis]), 0);
    }
    *address = image->address + (index[2] * image->height + index[1]) * image->row_bytes + index[0];
    return is_inside || form->edge == PTX_OUTSIDE_CLAMPS;
}

static guint count_values(const PtxInstruction *instruction)
{
    return instruction->group_sizes[instruction->result_count ? 0 : 2];
}

static void use_surface(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint count = count_values(instruction), bytes = ptx_type_bytes(instruction->form.type);
    PtxAccess access = {.bytes = count * bytes, .is_write = instruction->result_count == 0};
    FOR_EACH_LANE (lane)
        access.at[lane] = access.nowhere;
    Places places;
    read_places(&places, warp, instruction);
    FOR_LANES_IN (lane, lanes) {
        PtxSample sample;
        if (!begin_sample(&sample, &places, warp, &instruction->form, lane))
            return;
        if (find_on_surface(&sample, &instruction->form, access.bytes, &access.addresses[lane])) {
            access.lanes |= ptx_lane_bits[lane];
        } else if (instruction->form.edge == PTX_OUTSIDE_TRAPS) {
            stop_at(warp, lane, access.addresses[lane], access.is_write);
            return;
        }
    }
    if (access.lanes && !ptx_access_locate(warp, &access))
        return;
    for (guint i = 0; i < count; i++) {
        guint64 values[PTX_WARP_SIZE];
        if (access.is_write) {
            ptx_read(warp->registers, ptx_group(instruction, 2) + i, values);
            ptx_access_scatter(&access, bytes, i * bytes, values);
        } else {
            ptx_access_gather(&access, bytes, i * bytes, values);
            ptx_write(warp->registers, &instruction->operands[i], values, lanes);
        }
    }
}

static gboolean prepare_texture(PtxInstruction *instruction)
{
    PtxGeometry geometry = instruction->form.geometry;
    guint count = count_values(instruction);
    return count <= PTX_CHANNELS && (count & (count - 1)) == 0 &&
           instruction->group_sizes[handle_group(instruction) + 1] >=
               geometries[geometry].axes + geometries[geometry].has_layers;
}

#define CHANNEL_TYPES                                                                              \
    (PTX_ONLY(PTX_U32) | PTX_ONLY(PTX_S32) | PTX_ONLY(PTX_F16) | PTX_ONLY(PTX_F32))
#define SAMPLES                                                                                    \
    .execute = sample_texture, .heeds = PTX_MOD_GEOMETRY | PTX_MOD_VECTOR,                         \
    .traits = PTX_TRAIT_FILTERS, .prepare = prepare_texture
#define SURFACE                                                                                    \
    .execute = use_surface, .heeds = PTX_MOD_GEOMETRY | PTX_MOD_VECTOR | PTX_MOD_EDGE,             \
    .prepare = prepare_texture

const PtxOpcode ptx_texture_opcodes[] = {
    {"tex", CHANNEL_TYPES, "T*=AS*", SAMPLES},
    {"tex.base", CHANNEL_TYPES, "T*=AS*", SAMPLES},
    {"tex.level", CHANNEL_TYPES, "T*=AS*f", SAMPLES},
    {"tex.grad", CHANNEL_TYPES, "T*=AS*f*f*", SAMPLES},
    {"tld4.r", CHANNEL_TYPES, "T*=AS*", SAMPLES},
    {"tld4.g", CHANNEL_TYPES, "T*=AS*", SAMPLES},
    {"tld4.b", CHANNEL_TYPES, "T*=AS*", SAMPLES},
    {"tld4.a", CHANNEL_TYPES, "T*=AS*", SAMPLES},
    {"suld.b", PTX_BITS, "T*=As*", SURFACE},
    {"sust.b", PTX_BITS, "=As*T*", SURFACE},
    {0},
};
