<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>ui/findings/finding-list.ui</file>
    <file>ui/findings/finding-row.ui</file>
    <file>ui/findings/style.css</file>
  </gresource>
</gresources>
