<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>ui/program/data-view.ui</file>
    <file>ui/program/event-list.ui</file>
    <file>ui/program/event-row.ui</file>
    <file>ui/program/output-view.ui</file>
    <file>ui/program/program-files.ui</file>
    <file>ui/program/program-page.ui</file>
    <file>ui/program/ptx-view.ui</file>
    <file>ui/program/run-form.ui</file>
    <file>ui/program/run-notice.ui</file>
    <file>ui/program/run-view.ui</file>
    <file>ui/program/style.css</file>
    <file>ui/program/traffic/diagram-pane.ui</file>
  </gresource>
</gresources>
