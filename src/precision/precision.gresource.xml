<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>kernels/precision/compiled.cuh</file>
    <file>kernels/precision/double-single.h</file>
    <file>kernels/precision/portable.h</file>
    <file>kernels/precision/scan.h</file>
    <file>kernels/precision/step.h</file>
  </gresource>
</gresources>
