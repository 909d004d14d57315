<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lockstep/Lockstep">
    <file>kernels/matmul/matmul.cuh</file>
    <file>kernels/matmul/naive-ftz.cu</file>
    <file>kernels/matmul/naive-tf32.cu</file>
    <file>kernels/matmul/naive.cu</file>
    <file>kernels/matmul/shared.cu</file>
    <file>kernels/matmul/warp.cu</file>
  </gresource>
</gresources>
