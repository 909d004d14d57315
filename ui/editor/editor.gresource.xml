<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>ui/editor/find-bar.ui</file>
    <file>ui/editor/style.css</file>
  </gresource>
</gresources>
