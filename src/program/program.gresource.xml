<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>src/program/bench-product.cu</file>
  </gresource>
</gresources>
