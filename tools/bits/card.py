"""Runs PTX on the first card, through CUDA's driver."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

THREADS = 256


class Card:
    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        context, name = ctypes.c_void_p(), ctypes.create_string_buffer(256)
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.call("cuDeviceGetName", name, len(name), 0)
        self.name = name.value.decode()

    def call(self, function: str, *arguments: object) -> None:
        status = getattr(self.driver, function)(*arguments)
        if status != 0:
            raise RuntimeError(f"{function} failed with CUDA's error {status}")

    def run(self, ptx: str, array: NDArray[Any], threads: int) -> None:
        """Launches the kernel called "test", whose one parameter points at the array."""
        module, kernel, on_card = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
        on_host, size = ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.nbytes)
        arguments = ctypes.byref(ctypes.pointer(on_card))
        self.call("cuModuleLoadData", ctypes.byref(module), ptx.encode())
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, b"test")
        self.call("cuMemAlloc_v2", ctypes.byref(on_card), size)
        self.call("cuMemcpy", on_card, on_host, size)
        shape = (threads // THREADS, 1, 1, THREADS, 1, 1)
        self.call("cuLaunchKernel", kernel, *shape, 0, None, arguments, None)
        self.call("cuMemcpy", on_host, on_card, size)
        self.call("cuMemFree_v2", on_card)
        self.call("cuModuleUnload", module)

    def apply(self, statements: str, words: NDArray[Any]) -> NDArray[np.uint32]:
        """What the statements leave in the register %x, for each word that it starts with."""
        array = np.resize(words.astype(np.uint32), -(-len(words) // THREADS) * THREADS)
        ptx = f""".version 8.0\n.target sm_90\n.address_size 64
            .visible .entry test(.param .u64 array) {{
                .reg .b32 %x, %block, %thread; .reg .b64 %at, %wide; .reg .b16 %half;
                ld.param.u64 %at, [array]; mov.u32 %block, %ctaid.x; mov.u32 %thread, %tid.x;
                mad.lo.u32 %thread, %block, {THREADS}, %thread; mad.wide.u32 %at, %thread, 4, %at;
                ld.b32 %x, [%at]; {statements}; st.b32 [%at], %x;
            }}"""
        self.run(ptx, array, len(array))
        return array[: len(words)]
