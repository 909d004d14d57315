<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>src/device/compiler/stand-ins/book.h</file>
    <file>src/device/compiler/stand-ins/conio.h</file>
    <file>src/device/compiler/stand-ins/cublas_v2.h</file>
    <file>src/device/compiler/stand-ins/cuda_profiler_api.h</file>
    <file>src/device/compiler/stand-ins/cutil.h</file>
    <file>src/device/compiler/stand-ins/cutil_inline.h</file>
    <file>src/device/compiler/stand-ins/cutil_math.h</file>
    <file>src/device/compiler/stand-ins/helper_cuda.h</file>
    <file>src/device/compiler/stand-ins/helper_functions.h</file>
    <file>src/device/compiler/stand-ins/helper_math.h</file>
    <file>src/device/compiler/stand-ins/helper_string.h</file>
    <file>src/device/compiler/stand-ins/helper_timer.h</file>
    <file>src/device/compiler/stand-ins/lockstep-checks.h</file>
    <file>src/device/compiler/stand-ins/lockstep-legacy.h</file>
    <file>src/device/compiler/stand-ins/lockstep-textures.h</file>
    <file>src/device/compiler/stand-ins/lockstep-usual.h</file>
    <file>src/device/compiler/stand-ins/stdafx.h</file>
    <file>src/device/compiler/stand-ins/tchar.h</file>
    <file>src/device/compiler/stand-ins/windows.h</file>
  </gresource>
</gresources>
