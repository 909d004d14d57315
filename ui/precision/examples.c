#include "examples.h"

#include <glib/gi18n.h>

#define EXPRESSION(text, variables, more)                                                          \
    "expression", "{'expression': <'" text "'>, 'variables': <'" variables "'>" more "}"

#define ORDER_INPUTS "A = bits(0x40000001), B = bits(0x3F800001), C = bits(0x41000001)"
#define DOT_INPUTS                                                                                 \
    "a = bits(0x3FF42C76), b = bits(0xBF494494), c = bits(0x3F92DB19), d = bits(0x3F75DCC9), "     \
    "w = bits(0xBF6F7CEE), x = bits(0xBF3106DA), y = bits(0x3FDCBB70), z = bits(0xBF35B25D)"
#define RUMP_INPUTS "a = 77617, b = 33096, b2 = b*b, b4 = b2*b2, b6 = b4*b2, b8 = b4*b4"

const Example precision_examples[] = {
    {"division", N_("1080 / 600"), EXPRESSION("1080 / 600", "", ""),
     N_("One program prints 1.7999999523 and another 1.8000000000. The first has floats and the "
        "second doubles: the format differs, not the device."),
     N_("Divide in Double"), "division-fixed"},
    {"tables", N_("Two Tables That Disagree"), "compare", "{}",
     N_("The first table is a CPU’s and the second a GPU’s. A third of the entries differ, by too "
        "much for rounding alone."),
     N_("Show How That Can Happen"), "flipped"},
    {"division-fixed", NULL, EXPRESSION("1080 / (double)600", "", ""),
     N_("With the same format on both sides, the bits are the same.")},
    {"flipped", NULL,
     EXPRESSION("a*a + b > 0 ? 23.991804 : 23.97541", "a = bits(0x3F800001), b = bits(0xBF800002)",
                ""),
     N_("Rounding can tip a comparison, and the two sides then take different branches.")},

    {"order", N_("The Order of Additions"), EXPRESSION("(A + B) + C", ORDER_INPUTS, ""),
     N_("This order gives the float 41300002. A parallel sum adds in another."),
     N_("Add B and C First"), "order-other"},
    {"order-other", NULL, EXPRESSION("A + (B + C)", ORDER_INPUTS, ""),
     N_("This order gives 41300001. Neither is a bug."), N_("Add A and B First"), "order"},
    {"fma", N_("Fused Multiply-Add"),
     EXPRESSION("a*a + b", "a = bits(0x3F800001), b = bits(0xBF800002)", ""),
     N_("nvcc fuses a product with the sum that follows it. Here that makes the GPU exact, and the "
        "CPU 0.")},
    {"dot", N_("A Dot Product, Three Ways"), EXPRESSION("a*w + b*x + c*y + d*z", DOT_INPUTS, ""),
     N_("One after another the products sum to 3D653510, and with FMA to 3D653501."),
     N_("Add in Pairs"), "dot-pairwise"},
    {"dot-pairwise", NULL,
     EXPRESSION("(a*w + b*x) + (c*y + d*z)", DOT_INPUTS, ", 'gpu': <uint32 1>"),
     N_("In pairs, and unfused, they sum to 3D653500."), N_("Add One After Another"), "dot"},
    {"rump", N_("Rump’s Expression"),
     EXPRESSION("333.75*b6 + a*a*(11*a*a*b2 - b6 - 121*b4 - 2) + 5.5*b8 + a/(2*b)", RUMP_INPUTS,
                ""),
     N_("Terms of 37 digits cancel to −2. No format here gets even the first digit right.")},
    {"roots", N_("Two Close Square Roots"), EXPRESSION("sqrt(x+1) - sqrt(x)", "x = 16777216", ""),
     N_("At 2²⁴ a float cannot hold x + 1, and the difference is 0."), N_("Avoid the Subtraction"),
     "roots-fixed"},
    {"roots-fixed", NULL, EXPRESSION("1 / (sqrt(x+1) + sqrt(x))", "x = 16777216", ""),
     N_("This is the same number. The 1 is still lost, but nothing cancels to reveal it.")},
    {"flush", N_("Flush to Zero"), EXPRESSION("x * x", "x = 0x1p-70", ", 'gpu': <uint32 2>"),
     N_("--use_fast_math makes every float below 2⁻¹²⁶ zero.")},

    {"sin", N_("The Error of sinf"), "sweep",
     "{'expression': <'sin(x)'>, 'from': <''>, 'to': <''>}",
     N_("No standard fixes the last digit of a library function.")},
    {"exp", N_("The Error of expf"), "sweep",
     "{'expression': <'exp(x)'>, 'from': <''>, 'to': <''>}",
     N_("On a GPU, choose --use_fast_math to see what __expf costs in accuracy.")},
    {"log", N_("The Error of logf"), "sweep",
     "{'expression': <'log(x)'>, 'from': <'0'>, 'to': <''>}",
     N_("Click the plot to take an argument apart in Expression.")},
    {"ones", N_("Twenty Million Ones"), "sum", "{'source': <uint32 2>, 'count': <'20000000'>}",
     N_("A float sum stops growing at 2²⁴, where 1 is too small to change it.")},
    {0},
};
