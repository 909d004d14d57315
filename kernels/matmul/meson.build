kernel_files += [
  'matmul/naive-ftz.cu',
  'matmul/naive-tf32.cu',
  'matmul/naive.cu',
  'matmul/shared.cu',
  'matmul/warp.cu',
]
