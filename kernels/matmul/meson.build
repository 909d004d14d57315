kernel_files += [
  'matmul/coalesced.cu',
  'matmul/naive-ftz.cu',
  'matmul/naive-tf32.cu',
  'matmul/naive.cu',
  'matmul/prepare.cu',
  'matmul/registers.cu',
  'matmul/shared.cu',
  'matmul/split-fallback.cu',
  'matmul/split-hopper.cu',
  'matmul/split.cu',
  'matmul/tensor-hopper.cu',
  'matmul/tensor.cu',
  'matmul/tuned-deep.cu',
  'matmul/tuned.cu',
  'matmul/warp.cu',
]

# These use instructions that only Hopper has, and that no later card will.
foreach kernel : ['matmul/split-hopper.cu', 'matmul/tensor-hopper.cu']
  kernel_options += {kernel: {'architectures': ['-gencode=arch=compute_90a,code=sm_90a']}}
endforeach
