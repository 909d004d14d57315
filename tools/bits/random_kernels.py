"""Writes CUDA programs of small random kernels. The same seed always gives the same program.

A kernel mixes arithmetic in every format, branches, loops, library calls and exchanges between
threads, and has no race and nothing that C++ leaves undefined. Its first block gets ordinary
numbers, and its second subnormal, huge and infinite ones and NaNs too. The program prints a line
for each kernel, with every bit of every variable of every thread.
"""

import random
import struct
from typing import Callable, NamedTuple

KERNELS = 25  # in a program
THREADS, BLOCKS = 32, 2
INPUTS = 4  # of each type, for each thread
RESULT = struct.Struct("<2d4f2eI")

# Programs take these in turn.
OPTIONS = ["", "", "--use_fast_math", "", "--use_fast_math", "--fmad=false", "",
           "--prec-div=false --prec-sqrt=false", "", "--ftz=true"]  # fmt: skip

# In a call, # is any expression of the type, and @ is the type's suffix, as in sinf.
LIBRARY = """sin@(#) cos@(#) tan@(#) exp@(-fabs@(#)) exp@(sin@(#)) exp2@(fmin@(#,9.0@)) tanh@(#)
    log@(fabs@(#)) log2@(fabs@(#)) log10@(fabs@(#)) log1p@(fabs@(#)) expm1@(fmin@(#,3.0@))
    sqrt@(fabs@(#)) sqrt@(fabs@(#)) rsqrt@(fabs@(#)) cbrt@(#) pow@(fabs@(#),cos@(#)) atan@(#)
    atan2@(#,#) asin@(tanh@(#)) acos@(erf@(#)) sinh@(atan@(#)) cosh@(atan@(#)) asinh@(#) erf@(#)
    erfc@(#) hypot@(#,#) sinpi@(#) lgamma@(fabs@(#)) normcdf@(#) fmod@(#,#)""".split()
SIMPLE = """fabs@(#) fmin@(#,#) fmax@(#,#) floor@(#) rint@(#) fma@(#,#,#) copysign@(#,#)
    fdim@(#,#) ldexp@(#,3)""".split()
FLOAT_INTRINSICS = """__sinf(#) __cosf(#) __tanf(#) __expf(-fabsf(#)) __logf(fabsf(#))
    __log2f(fabsf(#)) __powf(fabsf(#),1.5f) __fdividef(#,#) __saturatef(#) __frcp_rn(#)
    __fmul_rn(#,#) __fadd_rz(#,#) __fmaf_ru(#,#,#) __frsqrt_rn(fabsf(#))""".split()
DOUBLE_INTRINSICS = "__dmul_rn(#,#) __dadd_rd(#,#) __drcp_rn(#)".split()
HALF_LIBRARY = """hexp(-__habs(#)) hsqrt(__habs(#)) hrcp(#) hsin(#) hlog(__habs(#)) __hfma(#,#,#)
    __hmax(#,#) __low2half(__halves2half2(#,#)*__half2half2(#)+__half2half2(#))
    __float2half(__bfloat162float(narrow(#)*narrow(#)-narrow(#)))""".split()


class Real(NamedTuple):
    name: str
    suffix: str
    variables: list[str]
    shared_values: list[str]  # the same in every thread
    calls: list[str]


FLOAT = Real("float", "f", ["a", "b", "c", "d"], ["p"], LIBRARY + SIMPLE + FLOAT_INTRINSICS)
DOUBLE = Real("double", "", ["x", "y"], ["q"], LIBRARY + SIMPLE + DOUBLE_INTRINSICS)
HALF = Real("__half", "", ["g", "h"], [], HALF_LIBRARY)


class KernelWriter:
    def __init__(self, chance: random.Random, name: str) -> None:
        self.chance, self.name = chance, name
        self.types = chance.choice([[FLOAT]] * 4 + [[DOUBLE], [FLOAT, DOUBLE], [FLOAT, HALF]])
        self.counters: list[str] = []
        self.functions: list[str] = []
        self.name_count = 0

    def pick(self, *choices: tuple[float, Callable[[], str]]) -> str:
        return self.chance.choices(choices, [weight for weight, _ in choices])[0][1]()

    def new_name(self, stem: str) -> str:
        self.name_count += 1
        return f"{stem}{self.name_count}"

    def constant(self, real: Real) -> str:
        value = self.chance.choice([0.5, 1, 2, 3, 0.1, 0.25, 10, self.chance.uniform(0.01, 4)])
        text = f"{value:#.7g}{real.suffix}"
        return f"__half({text}f)" if real is HALF else text

    def leaf(self, real: Real) -> str:
        index = self.chance.choice(self.counters + ["n"])
        other = self.chance.choice(self.types)
        array = "doubles" if real is DOUBLE else "floats"
        return self.pick(
            (12, lambda: self.chance.choice(real.variables)),
            (3, lambda: self.constant(real)),
            (1, lambda: self.chance.choice(real.shared_values + real.variables[:1])),
            (1, lambda: f"{real.name}({array}[first + ({index} & {INPUTS - 1})])"),
            (1, lambda: f"{real.name}(int({index} & 15) + 1)"),
            (1, lambda: f"{real.name}({self.chance.choice(other.variables)})"),
        )

    def call(self, real: Real, depth: int) -> str:
        start, *rest = self.chance.choice(real.calls).replace("@", real.suffix).split("#")
        text = start + "".join(self.expression(real, depth) + part for part in rest)
        return f"{real.name}({text})"

    def expression(self, real: Real, depth: int) -> str:
        if depth == 0:
            return self.leaf(real)

        def inner() -> str:
            return self.expression(real, self.chance.randrange(depth))

        return self.pick(
            (12, lambda: f"({inner()} {self.chance.choice('++--****/')} {inner()})"),
            (3, lambda: f"({inner()} * {inner()} {self.chance.choice('+--')} {inner()})"),
            (1, lambda: f"(-{inner()})"),
            (1, lambda: f"({self.condition()} ? {inner()} : {inner()})"),
            (3, lambda: self.call(real, self.chance.randrange(min(depth, 2)))),
        )

    def condition(self) -> str:
        real = self.chance.choice(self.types)
        left, right = self.chance.choice(real.variables), self.leaf(real)
        return self.pick(
            (4, lambda: f"{left} {self.chance.choice(['<', '>', '<=', '>='])} {right}"),
            (1, lambda: f"(n >> {self.chance.randrange(8)} & 1)"),
            (1, lambda: f"count > {self.chance.randrange(3, 9)}"),
        )

    def assignment(self) -> str:
        real = self.chance.choice(self.types)
        operator = self.chance.choice(["=", "=", "=", "+=", "+=", "-=", "-=", "*="])
        value = self.expression(real, self.chance.randint(1, 3))
        return f"{self.chance.choice(real.variables)} {operator} {value};"

    def loop(self, depth: int) -> str:
        counter = self.new_name("i")
        bound = self.chance.choice(["2", "3", "4", "7", "20", "count", "count", "thread % 7"])
        pragma = self.chance.choice(["", "", "", "#pragma unroll 1\n", "#pragma unroll 2\n"])
        self.counters.append(counter)
        body = self.statements(depth, 2)
        if self.chance.random() < 0.25:
            body += f"\nif ({self.condition()}) break;"
        self.counters.pop()
        return f"{pragma}for (int {counter} = 0; {counter} < {bound}; {counter}++) {{\n{body}\n}}"

    def branch(self, depth: int) -> str:
        text = f"if ({self.condition()}) {{\n{self.statements(depth, 2)}\n}}"
        has_else = self.chance.random() < 0.5
        return f"{text} else {{\n{self.statements(depth, 2)}\n}}" if has_else else text

    def function_call(self) -> str:
        real, name = self.types[0], self.new_name(self.name + "_part")
        kind = self.chance.choice(["", "__noinline__ "])
        body = self.chance.choice(["u * v", "u * v - u", "u * u - v * v", "(u - v) * (u + v)"])
        self.functions.append(
            f"__device__ {kind}{real.name} {name}({real.name} u, {real.name} v) "
            f"{{ return {body}; }}\n"
        )
        arguments = f"{self.expression(real, 1)}, {self.expression(real, 1)}"
        return f"{self.chance.choice(real.variables)} -= {name}({arguments});"

    def whole_number(self) -> str:
        value = self.expression(self.types[0], 2)
        return f"n = n * 5 + unsigned(__{self.types[0].name}2int_rz({value} * 64));"

    def exchange(self) -> str:
        real = self.types[0]
        variable, value = self.chance.choice(real.variables), self.expression(real, 2)
        if self.chance.random() < 0.5:
            return f"{variable} += __shfl_xor_sync(~0u, {value}, {self.chance.randint(1, 31)});"
        array = self.new_name("row")
        return (
            f"__shared__ {real.name} {array}[{THREADS}];\n{array}[threadIdx.x] = {value};\n"
            f"__syncthreads();\n{variable} -= {array}[threadIdx.x ^ 1] * {self.leaf(real)};"
        )

    def statement(self, depth: int, is_outermost: bool) -> str:
        return self.pick(
            (10, self.assignment),
            (2 * depth, lambda: self.branch(depth - 1)),
            (1.5 * depth, lambda: self.loop(depth - 1)),
            (0.7, self.function_call),
            (0.7, self.whole_number),
            (is_outermost, self.exchange),
        )

    def statements(self, depth: int, most: int) -> str:
        return "\n".join(self.statement(depth, False) for _ in range(self.chance.randint(1, most)))

    def write(self) -> str:
        body = "\n".join(self.statement(2, True) for _ in range(self.chance.randint(3, 6)))
        return "".join(self.functions) + f"KERNEL({self.name}) {{\nBEGIN\n{body}\nEND\n}}\n"


PRELUDE = f"""#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Result {{ double x, y; float a, b, c, d; __half g, h; unsigned n; }};
__device__ inline __nv_bfloat16 narrow(__half h) {{ return __float2bfloat16(__half2float(h)); }}

#define KERNEL(name) extern "C" __global__ void name(const float *floats, const double *doubles, \\
    Result *results, double q, float p, int count)
#define BEGIN unsigned thread = blockIdx.x * {THREADS} + threadIdx.x, first = thread * {INPUTS}; \\
    float a = floats[first], b = floats[first + 1], c = floats[first + 2], d = floats[first + 3]; \\
    double x = doubles[first], y = doubles[first + 1]; \\
    __half g = a, h = b; unsigned n = thread * 2654435761u >> 7;
#define END results[thread] = {{x, y, a, b, c, d, g, h, n}};
"""

MAIN = f"""
int main() {{
    float *floats; double *doubles; Result *results;
    static unsigned char bytes[{BLOCKS * THREADS} * sizeof(Result)];
    cudaMalloc(&floats, sizeof float_bits);
    cudaMalloc(&doubles, sizeof double_bits);
    cudaMalloc(&results, sizeof bytes);
    cudaMemcpy(floats, float_bits, sizeof float_bits, cudaMemcpyHostToDevice);
    cudaMemcpy(doubles, double_bits, sizeof double_bits, cudaMemcpyHostToDevice);
    for (auto kernel : kernels) {{
        kernel<<<{BLOCKS}, {THREADS}>>>(floats, doubles, results, 0.7, 1.3f, 6);
        if (cudaMemcpy(bytes, results, sizeof bytes, cudaMemcpyDeviceToHost) != cudaSuccess)
            return 1;
        for (unsigned char byte : bytes) printf("%02x", byte);
        printf("\\n");
    }}
}}
"""


def input_bits(chance: random.Random, bits: int, fraction_bits: int) -> list[int]:
    bias = (1 << bits - fraction_bits - 2) - 1
    infinity = 2 * bias + 1 << fraction_bits
    edges = [0, 1, 1 << fraction_bits, infinity - 1, infinity, infinity | 1 << fraction_bits - 1]
    values = []
    for index in range(BLOCKS * THREADS * INPUTS):
        exponent = bias + chance.randint(-3, 2)
        is_awkward = index >= THREADS * INPUTS and chance.random() < 0.4
        if is_awkward:
            exponent = chance.choice([0, 1, bias // 2, 3 * bias // 2, 2 * bias, bias + 20])
        magnitude = exponent << fraction_bits | chance.getrandbits(fraction_bits)
        if is_awkward and chance.random() < 0.3:
            magnitude = chance.choice(edges)
        values.append(chance.getrandbits(1) << bits - 1 | magnitude)
    return values


def options_of(seed: int) -> list[str]:
    return OPTIONS[seed % len(OPTIONS)].split()


def write_program(seed: int) -> str:
    chance = random.Random(seed)
    names = [f"kernel{number}" for number in range(KERNELS)]
    floats, doubles = input_bits(chance, 32, 23), input_bits(chance, 64, 52)
    return "\n".join(
        [PRELUDE]
        + [KernelWriter(chance, name).write() for name in names]
        + [
            f"const unsigned float_bits[] = {{{', '.join(map(hex, floats))}}};",
            f"const unsigned long long double_bits[] = {{{', '.join(map(hex, doubles))}}};",
            f"decltype(&kernel0) const kernels[] = {{{', '.join(names)}}};",
            MAIN,
        ]
    )
