<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>data/examples/programs/add.cu</file>
    <file>data/examples/programs/all-zeros.cu</file>
    <file>data/examples/programs/heat.cu</file>
    <file>data/examples/programs/life.cu</file>
    <file>data/examples/programs/past-the-end.cu</file>
    <file>src/program/bench-product.cu</file>
  </gresource>
</gresources>
