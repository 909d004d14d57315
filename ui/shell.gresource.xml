<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>ui/lab-window.ui</file>
    <file>ui/style.css</file>
  </gresource>
  <gresource prefix="/org/lockstep/Lockstep/icons/scalable/actions">
    <file alias="lockstep-caution-symbolic.svg">data/icons/lockstep-caution-symbolic.svg</file>
    <file alias="lockstep-identical-symbolic.svg">data/icons/lockstep-identical-symbolic.svg</file>
    <file alias="lockstep-life-symbolic.svg">data/icons/lockstep-life-symbolic.svg</file>
    <file alias="lockstep-matrices-symbolic.svg">data/icons/lockstep-matrices-symbolic.svg</file>
    <file alias="lockstep-note-symbolic.svg">data/icons/lockstep-note-symbolic.svg</file>
    <file alias="lockstep-precision-symbolic.svg">data/icons/lockstep-precision-symbolic.svg</file>
    <file alias="lockstep-program-symbolic.svg">data/icons/lockstep-program-symbolic.svg</file>
    <file alias="lockstep-rounding-symbolic.svg">data/icons/lockstep-rounding-symbolic.svg</file>
    <file alias="lockstep-wrong-symbolic.svg">data/icons/lockstep-wrong-symbolic.svg</file>
    <file alias="org.lockstep.Lockstep.svg">data/icons/org.lockstep.Lockstep.svg</file>
  </gresource>
</gresources>
