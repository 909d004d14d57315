<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>data/examples/precision/table-cpu.txt</file>
    <file>data/examples/precision/table-gpu.txt</file>
    <file>kernels/precision/compiled.cuh</file>
    <file>kernels/precision/double-single.h</file>
    <file>kernels/precision/portable.h</file>
    <file>kernels/precision/scan.h</file>
    <file>kernels/precision/step.h</file>
  </gresource>
</gresources>
