/* NVIDIA does not document its instructions' bits. Those that are read here were found by comparing
 * sm_90's code with nvdisasm's listings of it. */
#include "device/ptx/ptxas/sass.h"

#define ZERO_REGISTER 0xff

enum { MOV = 0x02, FSEL = 0x08, FMUL = 0x20, FADD = 0x21, FFMA = 0x23, IMAD = 0x24 };
enum { DMUL = 0x28, DADD = 0x29, DFMA = 0x2b };
enum { HADD2 = 0x30, HFMA2 = 0x31, HMUL2 = 0x32, HFMA2_MMA = 0x35 };
enum { F2F_64 = 0x110, I2F_64 = 0x112, MUFU = 0x108, LD = 0x180, LDG = 0x181, LDS = 0x184 };

/* The second and third sources are registers, or one of them is something else. */
typedef enum {
    ALL_REGISTERS = 1,
    THIRD_IS_NUMBER,
    THIRD_IS_CONSTANT,
    SECOND_IS_NUMBER,
    SECOND_IS_CONSTANT,
    SECOND_IS_UNIFORM,
    THIRD_IS_UNIFORM,
} Layout;

/* A source that the instruction has in no register is ZERO_REGISTER. */
typedef struct {
    guint opcode, result, first, second, third;
    Layout layout;
    guint32 number;
} Fields;

static Fields fields_of(SassInstruction bits)
{
    Layout layout = bits.low >> 9 & 7;
    gboolean is_third_other =
        layout == THIRD_IS_NUMBER || layout == THIRD_IS_CONSTANT || layout == THIRD_IS_UNIFORM;
    return (Fields){
        .opcode = bits.low & 0x1ff,
        .layout = layout,
        .result = bits.low >> 16 & 0xff,
        .first = bits.low >> 24 & 0xff,
        .second = layout == ALL_REGISTERS ? bits.low >> 32 & 0xff
                  : is_third_other        ? bits.high & 0xff
                                          : ZERO_REGISTER,
        .third = is_third_other ? ZERO_REGISTER : bits.high & 0xff,
        .number = bits.low >> 32,
    };
}

/* An fma also serves as a product, with a term of −0. */
static PtxMade classify_fma(Fields fields, gboolean is_term_negated)
{
    gboolean has_register_term = fields.layout != THIRD_IS_NUMBER &&
                                 fields.layout != THIRD_IS_CONSTANT &&
                                 fields.layout != THIRD_IS_UNIFORM;
    return has_register_term && fields.third == ZERO_REGISTER && is_term_negated ? PTX_MADE_PRODUCT
                                                                                 : PTX_MADE_FMA;
}

static gboolean has_factor(Fields fields, guint32 one, guint32 other)
{
    return fields.layout == SECOND_IS_NUMBER && (fields.number == one || fields.number == other);
}

static PtxMade classify(SassInstruction bits, Fields fields)
{
    enum { UNSCALED = 4, RECIPROCAL = 4 };
    switch (fields.opcode) {
    case FADD:
    case DADD:
    case HADD2:
        return PTX_MADE_SUM;
    case FMUL:
        return (bits.high >> 20 & 7) != UNSCALED            ? PTX_MADE_SCALED_PRODUCT
               : has_factor(fields, 0x3e800000, 0x4b800000) ? PTX_MADE_RESCALING
                                                            : PTX_MADE_PRODUCT;
    case DMUL:
    case HMUL2:
        return PTX_MADE_PRODUCT;
    case FFMA:
    case DFMA:
        return classify_fma(fields, bits.high >> 11 & 1);
    case HFMA2:
    case HFMA2_MMA:
        /* This one serves to set a register too, and with a factor of 1 as a sum. */
        return fields.first == ZERO_REGISTER ? 0
               : has_factor(fields, 0x3c003c00, 0x3f803f80)
                   ? PTX_MADE_SUM
                   : classify_fma(fields, bits.high >> 20 & 1);
    case FSEL:
        return (bits.high >> 8 & 3) || (fields.layout != SECOND_IS_NUMBER && bits.low >> 62)
                   ? PTX_MADE_SIGNED_SELECTION
                   : 0;
    case MUFU:
        return PTX_MADE_SPECIAL | ((bits.high >> 10 & 15) == RECIPROCAL ? PTX_MADE_RECIPROCAL : 0);
    default:
        return 0;
    }
}

void sass_take_in(SassInstruction bits, guint number, SassRegisters *registers,
                  PtxMachineLine *line)
{
    Fields fields = fields_of(bits);
    guint *lines = registers->lines;
    gboolean is_of_doubles =
        fields.opcode == DADD || fields.opcode == DMUL || fields.opcode == DFMA;
    if (is_of_doubles && !line->made) {
        guint second = fields.opcode != DADD            ? fields.second
                       : fields.layout == ALL_REGISTERS ? fields.third
                                                        : ZERO_REGISTER;
        line->source_lines[0] = lines[fields.first / 2];
        line->source_lines[1] = lines[second / 2];
    }
    line->made |= classify(bits, fields);

    /* Those that write no register have a 0 for it. */
    gboolean writes = fields.result != 0 || is_of_doubles || fields.opcode == F2F_64 ||
                      fields.opcode == I2F_64 || fields.opcode == LD || fields.opcode == LDG ||
                      fields.opcode == LDS;
    guint copied = fields.opcode == MOV                                     ? fields.second
                   : fields.opcode == IMAD && fields.first == ZERO_REGISTER ? fields.third
                                                                            : ZERO_REGISTER;
    if (writes && fields.result != ZERO_REGISTER)
        lines[fields.result / 2] = copied == ZERO_REGISTER ? number : lines[copied / 2];
}
