<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>data/examples/first/a.csv</file>
    <file>data/examples/first/b.csv</file>
    <file>ui/matrices/benchmark/benchmark-view.ui</file>
    <file>ui/matrices/entry-panel.ui</file>
    <file>ui/matrices/errors-panel.ui</file>
    <file>ui/matrices/evidence-sidebar.ui</file>
    <file>ui/matrices/kernel/coverage-view.ui</file>
    <file>ui/matrices/kernel/diagnosis-view.ui</file>
    <file>ui/matrices/kernel/kernel-panel.ui</file>
    <file>ui/matrices/kernel/launch-form.ui</file>
    <file>ui/matrices/matmul-pickers.ui</file>
    <file>ui/matrices/matrix-editor.ui</file>
    <file>ui/matrices/matrix-page.ui</file>
    <file>ui/matrices/result-view.ui</file>
    <file>ui/matrices/style.css</file>
  </gresource>
</gresources>
