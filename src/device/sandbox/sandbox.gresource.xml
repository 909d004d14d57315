<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>kernels/emulated-cuda.cuh</file>
    <file>kernels/emulator-runtime.h</file>
    <file>kernels/prelude/card.cuh</file>
    <file>kernels/prelude/common.cuh</file>
    <file>kernels/prelude/emulator.cuh</file>
    <file>kernels/prelude/groups.cuh</file>
    <file>kernels/prelude/halves.cuh</file>
  </gresource>
</gresources>
