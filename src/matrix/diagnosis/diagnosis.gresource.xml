<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>data/examples/kernels/block-too-large.cu</file>
    <file>data/examples/kernels/column-major.cu</file>
    <file>data/examples/kernels/dropped-tile.cu</file>
    <file>data/examples/kernels/first-row-unchecked.cu</file>
    <file>data/examples/kernels/first-row.cu</file>
    <file>data/examples/kernels/grid-rounded-down.cu</file>
    <file>data/examples/kernels/missing-barrier.cu</file>
    <file>data/examples/kernels/nan.cu</file>
    <file>data/examples/kernels/vanishing-console.cu</file>
    <file>data/examples/kernels/wild-index.cu</file>
    <file>data/examples/kernels/wrong-stride.cu</file>
    <file>src/matrix/diagnosis/standalone.cu.in</file>
  </gresource>
</gresources>
