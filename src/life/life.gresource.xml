<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>data/examples/life/in-place.rle</file>
    <file>data/examples/life/opening.rle</file>
    <file>data/examples/life/torus.rle</file>
    <file>data/patterns/library.ini</file>
  </gresource>
</gresources>
