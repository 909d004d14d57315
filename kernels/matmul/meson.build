kernel_files += [
  'matmul/naive.cu',
  'matmul/shared.cu',
]
